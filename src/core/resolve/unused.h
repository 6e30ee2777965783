/* Settings that have no effect, which are most often misspelt. */
#ifndef CLEXPLORE_RESOLVE_UNUSED_H
#define CLEXPLORE_RESOLVE_UNUSED_H

#include "core/resolve/resolver.h"

void unused_report(struct resolver *resolver);

#endif
