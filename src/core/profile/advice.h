/* Says what slows a step down on a GPU, and how to fix it. */
#ifndef CLEXPLORE_PROFILE_ADVICE_H
#define CLEXPLORE_PROFILE_ADVICE_H

#include "core/profile/profile.h"

/* After profile_finish_step: fills the step's advice, and puts its worst lines first. */
void profile_advise(const struct profile *profile, struct profile_step *step);

#endif
