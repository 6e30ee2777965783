/* A list of numbers, split by commas or blanks, as the elements of a buffer. */
#ifndef CLEXPLORE_VALUE_VALUES_H
#define CLEXPLORE_VALUE_VALUES_H

#include "core/value/type.h"

/* Counts the elements, and with `into` stores them too. Returns NULL, or else what is wrong. */
const char *values_read(struct pool *pool, const char *text, const struct type *type, void *into,
                        size_t *count);

/* Stores value number `position` of a flat list, if `into` is given. Returns NULL, or else why
 * the type cannot hold it. */
const char *values_store(struct pool *pool, const struct type *type, void *into, size_t position,
                         struct number value);

/* NULL if so many values make complete elements; or else a sentence that says they do not. */
const char *values_check_count(struct pool *pool, const struct type *type, size_t values);

#endif
