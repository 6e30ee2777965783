/* Allocation that never returns NULL, and pools that free many allocations at once. */
#ifndef CLEXPLORE_BASE_MEMORY_H
#define CLEXPLORE_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))
#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xrealloc(void *memory, size_t size);

/* Frees `*owned` and puts a copy of `text`, or NULL, in its place. */
void text_replace(char **owned, const char *text);

/* Owns all that was allocated from it until pool_free. A zeroed pool is ready to use. */
struct pool {
    struct pool_block *blocks;
};

void pool_free(struct pool *pool);

/* The memory is zeroed. */
NEVER_NULL void *pool_alloc(struct pool *pool, size_t count, size_t size);
NEVER_NULL void *pool_copy(struct pool *pool, const void *items, size_t count, size_t size);
NEVER_NULL char *pool_slice(struct pool *pool, const char *text, size_t length);
NEVER_NULL char *pool_text(struct pool *pool, const char *text);
const char *pool_text_or_null(struct pool *pool, const char *text);
NEVER_NULL char *pool_format(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *pool_vformat(struct pool *pool, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

NEVER_NULL void *pool_grow(struct pool *pool, void *items, size_t count, size_t size);

/* Adds a zeroed item and yields its address. The capacity follows from the count, so the array
 * must have been built by this macro alone. */
#define POOL_APPEND(pool, items, count)                                                            \
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */                    \
    ((items) = pool_grow(pool, items, count, sizeof *(items)), &(items)[(count)++])

/* Takes one item out of an array, keeping the order of the others. */
void array_remove(void *items, size_t *count, size_t index, size_t size);
#define ARRAY_REMOVE(items, count, index) array_remove(items, &(count), index, sizeof *(items))

#endif
