/* The mistakes that a timeline shows and the simulator does not report while it records: races
 * within the group, and reads of what was never set. */
#ifndef CLEXPLORE_DEBUGGER_MISTAKES_H
#define CLEXPLORE_DEBUGGER_MISTAKES_H

#include "core/debugger/origin.h"
#include "core/diagnose/diagnose.h"

/* One for each line, or pair of lines. Of `run`, it needs the source, the outline and the plan. */
void mistakes_find(const struct timeline *timeline, const struct finished_run *run,
                   struct launch_id launch, struct findings *findings);

#endif
