/* The pass that both ways of finding out-of-bounds accesses make. */
#include "worker/execution.h"

static bool preview_early(struct execution *execution)
{
    if (!execution->owes_preview)
        return true;
    if (!transfer_copy_outputs(execution, false))
        return false;
    execution_summarise(execution);
    execution_preview(execution);
    return true;
}

bool guarded_pass_run(struct execution *execution,
                      bool (*inspect)(struct execution *execution, size_t step, void *context),
                      void *context)
{
    bool done = variables_reset(execution);
    for (size_t step = 0; done && step < execution->plan->step_count; step++) {
        if (execution->result.out_of_bounds_count && execution->result.out_of_bounds[0].step < step)
            break;
        worker_state_report(execution->worker, PHASE_GUARD, step, -1);
        done = launch_step(execution, step, &(struct command){0}) &&
               (step + 1 < execution->plan->step_count || preview_early(execution)) &&
               inspect(execution, step, context);
    }
    execution_mute(execution);
    return done &&
           (!execution->result.out_of_bounds_count || transfer_copy_outputs(execution, false));
}
