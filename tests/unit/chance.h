/* Seeded randomness for property tests: every run tries the same inputs. */
#ifndef CLEXPLORE_TESTS_CHANCE_H
#define CLEXPLORE_TESTS_CHANCE_H

#include "base/strbuf.h"

#include <stdint.h>

struct chance {
    uint64_t state;
};

uint64_t chance_bits(struct chance *chance);
size_t chance_below(struct chance *chance, size_t limit);

#define CHANCE_PICK(chance, array) ((array)[chance_below(chance, COUNT_OF(array))])

/* Up to `most` of the pieces in a row. */
char *chance_text(struct chance *chance, struct pool *pool, const char *const *pieces, size_t count,
                  size_t most);

/* A copy with a few bytes changed, dropped or repeated, or cut short. It is allocated at its exact
 * size, so that a sanitizer sees any read past its end. */
void *chance_mutate(struct chance *chance, struct pool *pool, const void *bytes, size_t *length);
char *chance_mutate_text(struct chance *chance, struct pool *pool, const char *text);

#endif
