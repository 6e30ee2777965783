/* What one step needs of its plan. A run that is only about that step can leave out the rest. */
#ifndef CLEXPLORE_PLAN_NEEDS_H
#define CLEXPLORE_PLAN_NEEDS_H

#include "core/plan/plan.h"

/* Whether an earlier launch may have written one of its buffers. With loops, any may have. */
bool needs_earlier_steps(const struct plan *plan, size_t step);

/* Empties the buffers that do not lead to the step. If it needs no earlier step, the run starts
 * there. */
void needs_drop_others(struct plan *plan, size_t step);

#endif
