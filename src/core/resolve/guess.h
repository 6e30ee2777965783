/* Values for what the user did not set. */
#ifndef CLEXPLORE_RESOLVE_GUESS_H
#define CLEXPLORE_RESOLVE_GUESS_H

#include "core/resolve/resolver.h"

void guess_range(struct resolver *resolver, const struct step_facts *facts);
struct number guess_value(const struct resolver *resolver, const struct argument_facts *facts,
                          size_t component);
struct shape guess_shape(const struct resolver *resolver, const struct buffer_facts *facts);
const char *guess_fill(struct resolver *resolver, const struct buffer_facts *facts,
                       enum scalar scalar);

#endif
