#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pool_block {
    struct pool_block *next;
    max_align_t payload[];
};

static void *present(void *memory)
{
    if (!memory) {
        fputs("clexplore: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return present(calloc(MAX(count, 1), MAX(size, 1)));
}

void *xrealloc(void *memory, size_t size)
{
    return present(realloc(memory, MAX(size, 1)));
}

void text_replace(char **owned, const char *text)
{
    char *copy = text ? present(strdup(text)) : NULL;
    free(*owned);
    *owned = copy;
}

void pool_free(struct pool *pool)
{
    while (pool->blocks) {
        struct pool_block *next = pool->blocks->next;
        free(pool->blocks);
        pool->blocks = next;
    }
}

void *pool_alloc(struct pool *pool, size_t count, size_t size)
{
    if (size && count > (SIZE_MAX - sizeof(struct pool_block)) / size)
        present(NULL);
    struct pool_block *block = xcalloc(1, sizeof *block + count * size);
    block->next = pool->blocks;
    pool->blocks = block;
    return block->payload;
}

void *pool_copy(struct pool *pool, const void *items, size_t count, size_t size)
{
    void *copy = pool_alloc(pool, count, size);
    if (count)
        memcpy(copy, items, count * size);
    return copy;
}

char *pool_slice(struct pool *pool, const char *text, size_t length)
{
    return memcpy(pool_alloc(pool, length + 1, 1), text, length);
}

char *pool_text(struct pool *pool, const char *text)
{
    return pool_slice(pool, text, strlen(text));
}

const char *pool_text_or_null(struct pool *pool, const char *text)
{
    return text ? pool_text(pool, text) : NULL;
}

char *pool_vformat(struct pool *pool, const char *format, va_list arguments)
{
    char *formatted = NULL;
    if (vasprintf(&formatted, format, arguments) < 0)
        present(NULL);
    char *text = pool_text(pool, formatted);
    free(formatted);
    return text;
}

char *pool_format(struct pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}

void *pool_grow(struct pool *pool, void *items, size_t count, size_t size)
{
    enum { FIRST_CAPACITY = 4 };
    if (!items) {
        items = pool_alloc(pool, FIRST_CAPACITY, size);
    } else if (count >= FIRST_CAPACITY && (count & (count - 1)) == 0) {
        items = memcpy(pool_alloc(pool, 2 * count, size), items, count * size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}

void array_remove(void *items, size_t *count, size_t index, size_t size)
{
    char *gap = (char *)items + index * size;
    *count -= 1;
    memmove(gap, gap + size, (*count - index) * size);
}
