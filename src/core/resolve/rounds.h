/* Follows the first rounds of a plan's loops without a device, to find their mistakes before the
 * run. The worker finds those of later rounds. */
#ifndef CLEXPLORE_RESOLVE_ROUNDS_H
#define CLEXPLORE_RESOLVE_ROUNDS_H

#include "core/resolve/resolver.h"

/* Also gives each step the numbers of its first launch. */
void rounds_check(struct resolver *resolver);

#endif
