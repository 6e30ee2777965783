/* One change that makes a variant of an experiment, as --over and --against name it. */
#ifndef CLEXPLORE_JOBS_VARIANT_H
#define CLEXPLORE_JOBS_VARIANT_H

#include "engine/run/compilation.h"

/* Whether `key` names a macro of the experiment's source, and not an argument or a parameter. */
bool variant_key_is_macro(const struct experiment *experiment, const struct compilation *build,
                          const char *key);

/* `key` is one that --set takes, a macro, or local, global or offset for every step. */
bool variant_assign(struct experiment *experiment, const struct compilation *build, const char *key,
                    const char *value, struct findings *findings);

#endif
