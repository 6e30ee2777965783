/* Plans that run only a part of their schedule. */
#ifndef CLEXPLORE_PLAN_STOP_H
#define CLEXPLORE_PLAN_STOP_H

#include "core/plan/walk.h"

struct stop_request {
    enum stop_kind kind;
    struct label step; /* empty for the first */
    uint64_t number;
    bool is_all_that_counts; /* what does not lead to that step may be left out */
};

/* Reads the [STEP=]N of --launch, as a stop after that launch. */
bool stop_parse_launch(const char *text, struct stop_request *request, struct findings *findings);

/* Gives the plan that stop, and drops the expectations, which are of a whole run. `option` is what
 * named the step, for a finding. */
bool stop_apply(struct plan *plan, const struct stop_request *request, const char *option,
                struct findings *findings);

/* Gives the stop's step the range and arguments of the launch at `position`. False if the stop's
 * step is not there. */
bool stop_keep_launch(struct plan *plan, const struct position *position);
/* Likewise before the run, supposing that each `while` that reads a buffer holds. */
bool stop_foresee_launch(struct plan *plan, struct findings *findings);

/* Adds an error if the walk has ended without the launch that the plan stops at. */
bool stop_was_reached(const struct walk *walk, struct findings *findings);

#endif
