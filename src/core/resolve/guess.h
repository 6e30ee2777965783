/* Values for what the user did not set. */
#ifndef CLEXPLORE_RESOLVE_GUESS_H
#define CLEXPLORE_RESOLVE_GUESS_H

#include "core/resolve/resolver.h"

void guess_range(struct resolver *resolver, size_t step);
struct number guess_value(const struct resolver *resolver, size_t step, size_t argument,
                          size_t component);
struct shape guess_shape(const struct resolver *resolver, size_t buffer);
const char *guess_fill(struct resolver *resolver, size_t buffer, enum scalar scalar);

#endif
