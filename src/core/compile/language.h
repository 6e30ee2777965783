/* What OpenCL C 2.0 added, how compilers complain without it, and which devices have it. */
#ifndef CLEXPLORE_COMPILE_LANGUAGE_H
#define CLEXPLORE_COMPILE_LANGUAGE_H

#include "core/compile/build.h"

/* Whether a newer language version might remove the error that the compiler words as `quote`. */
bool language_may_help(const char *quote);

/* Whether a build as a newer version may help, and could be trusted on this device. */
bool language_can_be_tried(const struct build *build, const struct findings *errors);

/* For a built-in name of OpenCL C 2.0, the option and the device that it needs; or else NULL. */
const char *language_fix_for_name(struct pool *pool, const struct build *build, const char *name);

/* The same for a pointer without an address space that points to any memory. */
const char *language_generic_pointers(struct pool *pool, const struct build *build);

/* After a build that succeeded: warns of a work-group function that the device does not promise. */
void language_report_unlisted(const struct build *build, struct findings *findings);

#endif
