/* Settings that have no effect, which are most often misspelt. */
#ifndef CLEXPLORE_RESOLVE_UNUSED_H
#define CLEXPLORE_RESOLVE_UNUSED_H

#include "core/resolve/resolver.h"

void unused_report(struct resolver *resolver);

/* Whether any kernel of the file takes `name`. Settings for its other kernels stay, unreported and
 * hidden, so that choosing one of them brings them back. */
bool unused_is_argument(const struct program *program, const char *name, bool as_buffer);

#endif
