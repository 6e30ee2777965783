/* Puts the work-items of a recording side by side in warps, and counts what each line does. */
#ifndef CLEXPLORE_PROFILE_COUNT_H
#define CLEXPLORE_PROFILE_COUNT_H

#include "core/profile/profile.h"

/* Adds the recording's complete groups to the step. A group that is not complete counts only if the
 * step has no other: then its finished warps do, or else all that it did up to its last barrier. */
void profile_count(struct profile *profile, struct profile_step *step,
                   const struct recording *recording);

#endif
