/* Old samples use a few things that their day's compilers let through, and that have only one
 * possible meaning. A macro gives each that meaning, and a warning tells how to write it. */
#ifndef CLEXPLORE_COMPILE_REPAIR_H
#define CLEXPLORE_COMPILE_REPAIR_H

#include "core/compile/buildlog.h"

/* Adds the repairs that `errors` call for. Returns whether there is a new one. */
bool repairs_find(struct pool *pool, const struct findings *errors, struct guessed_macros *repairs);
void repairs_report(const struct guessed_macros *repairs, struct findings *findings);

#endif
