/* A run: fill the buffers, look for out-of-bounds accesses, make the pass that gives the result,
 * and then repeat it for the times. */
#include "worker/execution.h"

#include <stdlib.h>
#include <string.h>

/* No access can go past an image, so a pass that looked for one would only take time. */
static bool has_only_images(const struct plan *plan)
{
    bool has_image = false;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (plan->buffers[i].kind >= ARGUMENT_GLOBAL && !argument_is_image(plan->buffers[i].kind))
            return false;
        has_image |= argument_is_image(plan->buffers[i].kind);
    }
    return has_image;
}

static bool look_for_out_of_bounds(struct execution *execution, enum guarding guarding)
{
    const struct device *device = execution->worker->device;
    if (guarding == GUARDING_NONE || has_only_images(execution->plan) ||
        device->type == DEVICE_SIMULATOR) /* which checks for itself, and needs plain buffers */
        return true;
    execution->worker->call_log.purpose = PURPOSE_BOUNDS;
    bool uses_host_memory =
        device->type == DEVICE_CPU && !str_equal(device->platform->name, "Clover");
    return uses_host_memory ? guard_pages(execution, guarding) : guard_canaries(execution);
}

/* Oclgrind's reports give addresses, so a helper tells which buffer each one belongs to. */
static void find_addresses(struct execution *execution)
{
    struct result *result = &execution->result;
    execution->worker->call_log.purpose = PURPOSE_BOUNDS;
    cl_kernel helper = worker_state_build_helper(
        execution->worker,
        "kernel void where(global ulong *out, global const char *p) { *out = (ulong)p; }", "",
        "where");
    if (!helper)
        return;
    result->address_count = execution->plan->buffer_count;
    result->addresses = pool_alloc(&result->pool, result->address_count, sizeof *result->addresses);
    for (size_t i = 0; i < result->address_count; i++) {
        if (execution->mems[i] && !argument_is_image(execution->plan->buffers[i].kind) &&
            clSetKernelArg(helper, 1, sizeof(cl_mem), &execution->mems[i]) == CL_SUCCESS)
            worker_state_run_helper(execution->worker, helper, &result->addresses[i], 1);
    }
    clReleaseKernel(helper);
}

static bool launch_for_result(struct execution *execution)
{
    const struct plan *plan = execution->plan;
    struct result *result = &execution->result;
    struct pass pass = {
        PHASE_KERNEL, -1, pool_alloc(&execution->scratch, plan->step_count, sizeof *pass.times),
        result->work = pool_alloc(&result->pool, plan->step_count, sizeof *result->work),
        pool_alloc(&execution->scratch, plan->step_count, sizeof *pass.commands)};
    enum pass_end end = pass_run(execution, &pass);
    result->timings = pool_alloc(&result->pool, plan->step_count, sizeof *result->timings);
    for (size_t step = 0; step < plan->step_count; step++) {
        result->timings[step].first = pass.times[step];
        if (pass.commands[step].call)
            *POOL_APPEND(&result->pool, result->commands, result->command_count) =
                pass.commands[step];
    }
    result->total.first = pass.total;
    result->position = execution->walk.at;
    result->rounds =
        pool_copy(&result->pool, execution->walk.rounds, plan->loop_count, sizeof *result->rounds);
    result->is_cut_short = end == PASS_CUT_SHORT && execution->settings->most_items;
    if (end == PASS_CUT_SHORT && !result->is_cut_short)
        pass_report_timeout(execution, &pass);
    return end == PASS_DONE || result->is_cut_short;
}

static bool first_pass(struct execution *execution)
{
    const struct plan *plan = execution->plan;
    struct result *result = &execution->result;
    execution->worker->call_log.purpose = PURPOSE_BOUNDS;
    bool done = variables_reset(execution);
    worker_state_report(execution->worker, PHASE_WRITE, 0, -1);
    execution->worker->call_log.purpose = PURPOSE_RUN;
    execution->origin = clock_now();
    for (size_t i = 0; done && i < plan->buffer_count; i++)
        done = !plan_buffer_on_device(&plan->buffers[i]) || transfer_in(execution, i);
    if (done && execution->worker->device->type == DEVICE_SIMULATOR)
        find_addresses(execution);
    execution->worker->call_log.purpose = PURPOSE_RUN;
    done = done && launch_for_result(execution);
    execution_mute(execution);
    worker_state_report(execution->worker, PHASE_READ, 0, -1);
    for (size_t i = 0; done && i < plan->buffer_count; i++)
        done = !plan_buffer_is_output(&plan->buffers[i]) || transfer_move(execution, i, false);
    result->timing_count = done ? plan->step_count : 0;
    return done;
}

/* Every pass starts from the filled buffers. Otherwise a counter would run on, and x *= 2 would
 * be timed on infinities. */
static bool refill(struct execution *execution)
{
    const struct plan *plan = execution->plan;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (execution->mems[i] &&
            (execution->result.summaries[i].changed || plan->schedule_count > 1) &&
            !plan->buffers[i].read_only && !transfer_copy(execution, i, NULL, true))
            return false;
    }
    return true;
}

/* Timing each launch slows a loop down. So its total comes from a pass of its own, which has no
 * events and a queue without profiling, like a host program. */
static bool bare_pass(struct execution *execution, struct pass *pass)
{
    struct worker_state *worker = execution->worker;
    cl_command_queue profiling = worker->queue;
    cl_int status = CL_SUCCESS;
    if (!execution->plain_queue)
        CREATE(worker, execution->plain_queue, status, clCreateCommandQueue,
               (worker->context, worker->id, 0, &status), "…");
    if (!execution_check(execution, status, "clCreateCommandQueue", "the timed passes"))
        return false;
    worker->queue = execution->plain_queue;
    worker->call_log.is_untimed = true;
    bool done = pass_run(execution, pass) == PASS_DONE;
    worker->call_log.is_untimed = false;
    worker->queue = profiling;
    return done;
}

static bool timed_pass(struct execution *execution, double fraction, uint64_t *times)
{
    const struct plan *plan = execution->plan;
    struct result *result = &execution->result;
    struct pass each = {PHASE_TIME, fraction, memset(times, 0, plan->step_count * sizeof *times)};
    struct pass whole = {PHASE_TIME, fraction};
    if (!refill(execution) || pass_run(execution, &each) != PASS_DONE ||
        (plan->loop_count && !(refill(execution) && bare_pass(execution, &whole))))
        return false;
    for (size_t step = 0; step < plan->step_count; step++) {
        struct timing *timing = &result->timings[step];
        *POOL_APPEND(&result->pool, timing->warm, timing->warm_count) = times[step];
    }
    *POOL_APPEND(&result->pool, result->total.warm, result->total.warm_count) =
        plan->loop_count ? whole.total : each.total;
    return true;
}

static void time_passes(struct execution *execution, const struct run_settings *settings)
{
    int64_t began = clock_now();
    uint64_t *times = pool_alloc(&execution->scratch, execution->plan->step_count, sizeof *times);
    uint64_t first = 0;
    execution->worker->call_log.purpose = PURPOSE_TIMES;
    for (size_t step = settings->setup_steps; step < execution->plan->step_count; step++)
        first += execution->result.timings[step].first;
    if (execution->worker->has_variables && settings->passes) {
        findings_add(&execution->result.findings, "launch-timed-once", SEVERITY_NOTE, NOWHERE,
                     "only the first launch is timed, because a second one would start with other "
                     "values in the program-scope or static variables");
        return;
    }
    if (execution->plan->loop_count)
        first = execution->result.total.first;
    /* The host's clock may have counted a compiler, and a loop's first total counts its events. */
    bool is_first_fair = !execution->result.host_clock && !execution->plan->loop_count;
    if (settings->time_budget && !settings->least_passes &&
        first > (uint64_t)(is_first_fair ? MAX(settings->time_budget, SECOND / 5) : SECOND))
        return;
    for (size_t pass = 0; pass < settings->passes; pass++) {
        if ((settings->time_budget && pass >= MAX(settings->least_passes, 1) &&
             clock_now() - began > settings->time_budget) ||
            worker_state_is_hurried(execution->worker) ||
            !timed_pass(execution, (double)pass / (double)settings->passes, times))
            return;
    }
}

struct result run_plan(struct worker_state *worker, const struct plan *plan,
                       const struct run_settings *settings, char *memory)
{
    struct execution execution = {worker, plan, settings, .owes_preview = settings->wants_preview,
                                  .real_stdout = -1};
    struct result *result = &execution.result;
    size_t count = plan->buffer_count;
    execution.memory = memory;
    execution.mems = pool_alloc(&execution.scratch, count, sizeof(cl_mem));
    execution.host_blocks = pool_alloc(&execution.scratch, count, sizeof *execution.host_blocks);
    execution.is_read = pool_alloc(&execution.scratch, count, sizeof *execution.is_read);
    execution.filled = pool_alloc(&execution.scratch, count, sizeof(struct kept_contents *));
    execution.holders = result->holders =
        pool_alloc(&result->pool, count, sizeof *execution.holders);
    execution.set_steps =
        pool_alloc(&execution.scratch, worker->program.kernel_count, sizeof *execution.set_steps);
    execution.samplers =
        pool_alloc(&execution.scratch, plan->step_count, sizeof *execution.samplers);
    for (size_t i = 0; i < plan->step_count; i++)
        execution.samplers[i] =
            pool_alloc(&execution.scratch, plan->steps[i].binding_count, sizeof(cl_sampler));
    result->summary_count = count;
    result->summaries = pool_alloc(&result->pool, count, sizeof *result->summaries);
    result->host_clock = settings->by_host_clock ||
                         device_number(worker->device, CL_DEVICE_PROFILING_TIMER_RESOLUTION) == 0;
    guard_report_faults(worker);
    recorder_open(&execution);
    variables_warn_if_unshared(&execution);

    worker->call_log.calls = &result->calls;
    /* No real pass follows an out-of-bounds access: it would damage the driver's own memory. */
    if (variables_allow_start(&execution) && (!plan->groups.count || groups_prepare(&execution)) &&
        fill_buffers(&execution) && look_for_out_of_bounds(&execution, settings->guarding) &&
        (result->out_of_bounds_count || first_pass(&execution))) {
        execution_summarise(&execution);
        result->has_buffers = true;
        if (!result->out_of_bounds_count) {
            execution_preview(&execution);
            time_passes(&execution, settings);
        }
        if (!result->out_of_bounds_count && plan->groups.finds_writers)
            groups_find_writers(&execution);
    }
    worker->call_log.purpose = PURPOSE_RUN;
    execution_release_buffers(&execution);
    worker->call_log.calls = NULL;
    canaries_prepare_next(&execution);
    execution_unmute(&execution);
    recorder_close(&execution);
    if (execution.plain_queue)
        clReleaseCommandQueue(execution.plain_queue);
    walk_free(&execution.walk);
    free(execution.fetched.bytes);
    pool_free(&execution.scratch);
    return execution.result;
}
