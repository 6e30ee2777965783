/* From an experiment to a plan. What is not set is guessed, and guesses follow what is set. */
#ifndef CLEXPLORE_RESOLVE_RESOLVE_H
#define CLEXPLORE_RESOLVE_RESOLVE_H

#include "core/resolve/resolve_input.h"

/* Always gives a whole plan, with guesses in place of bad settings, so that the Launch pane can
 * show it. It may be run only if no error was added to `findings`. */
struct plan resolve(const struct resolve_input *input, struct findings *findings);

#endif
