/* Why a worker died, in the user's terms. */
#ifndef CLEXPLORE_RUN_DEATH_FINDINGS_H
#define CLEXPLORE_RUN_DEATH_FINDINGS_H

#include "core/diagnose/diagnose.h"
#include "engine/platform/worker.h"

void death_explain_build(const struct death *death, struct findings *findings);
void death_explain_run(const struct death *death, const struct finished_run *run, size_t step_index,
                       struct findings *findings);

#endif
