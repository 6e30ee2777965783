/* The pass that both ways of finding out-of-bounds accesses make. */
#include "worker/execution.h"

static bool fetch_outputs(struct execution *execution)
{
    bool done = true;
    for (size_t i = 0; done && i < execution->plan->buffer_count; i++)
        done = !plan_buffer_is_output(&execution->plan->buffers[i]) || transfer_fetch(execution, i);
    return done;
}

static bool preview_early(struct execution *execution)
{
    if (!execution->settings->wants_preview || execution->has_previewed)
        return true;
    if (!fetch_outputs(execution))
        return false;
    execution_summarise(execution);
    execution_preview(execution);
    return true;
}

bool guarded_pass_run(struct execution *execution,
                      bool (*inspect)(struct execution *execution, size_t step, void *context),
                      void *context)
{
    bool done = true;
    for (size_t step = 0; done && step < execution->plan->step_count; step++) {
        struct command ignored;
        if (execution->result.out_of_bounds_count && execution->result.out_of_bounds[0].step < step)
            break;
        worker_state_report(execution->worker, PHASE_GUARD, step, -1);
        done = launch_step(execution, step, &ignored) &&
               (step + 1 < execution->plan->step_count || preview_early(execution)) &&
               inspect(execution, step, context);
    }
    execution_mute(execution);
    return done && (!execution->result.out_of_bounds_count || fetch_outputs(execution));
}
