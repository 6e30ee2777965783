/* A plan's parameters, and the arguments that are passed by value. */
#ifndef CLEXPLORE_RESOLVE_PARAMS_H
#define CLEXPLORE_RESOLVE_PARAMS_H

#include "core/resolve/resolver.h"

#define SAMPLER_GUESS "nearest, clamp-to-edge, unnormalized"

void params_collect(struct resolver *resolver);
/* Gives a value to each that can have one by now. The resolver must be quiet. */
void params_evaluate(struct resolver *resolver);
void params_guess(struct resolver *resolver);
/* Reports those that still have no value, and applies the fields of structs. */
void params_finish(struct resolver *resolver);
void params_bind(struct resolver *resolver, const struct argument_facts *facts);

#endif
