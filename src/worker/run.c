/* A run: fill the buffers, look for stray accesses, make the pass that gives the result, and then
 * repeat it for the times. */
#include "worker/execution.h"

#include "core/plan/summary.h"
#include "core/protocol/shared.h"

#include <string.h>

static bool look_for_strays(struct job *job, enum guarding guarding)
{
    const struct device *device = job->shop->device;
    if (guarding == GUARDING_NONE ||
        device->type == DEVICE_SIMULATOR) /* which checks for itself, and needs plain buffers */
        return true;
    recorder_turn_to(&job->shop->recorder, PURPOSE_BOUNDS);
    bool uses_host_memory =
        device->type == DEVICE_CPU && !str_equal(device->platform->name, "Clover");
    return uses_host_memory ? guard_pages(job, guarding) : guard_canaries(job);
}

/* Oclgrind's reports give addresses, so a helper tells which buffer each one belongs to. */
static void find_addresses(struct job *job)
{
    struct result *result = &job->result;
    cl_kernel helper = build_helper(
        job->shop,
        "kernel void where(global ulong *out, global const char *p) { *out = (ulong)p; }", "",
        "where");
    if (!helper)
        return;
    result->address_count = job->plan->buffer_count;
    result->addresses = pool_alloc(&result->pool, result->address_count, sizeof *result->addresses);
    for (size_t i = 0; i < result->address_count; i++) {
        if (job->mems[i] && !argument_is_image(job->plan->buffers[i].kind) &&
            clSetKernelArg(helper, 1, sizeof(cl_mem), &job->mems[i]) == CL_SUCCESS)
            build_ask(job->shop, helper, &result->addresses[i], 1);
    }
    clReleaseKernel(helper);
}

static bool first_pass(struct job *job)
{
    const struct plan *plan = job->plan;
    struct result *result = &job->result;
    bool done = true;
    workshop_report(job->shop, PHASE_WRITE, 0, -1);
    recorder_turn_to(&job->shop->recorder, PURPOSE_RUN);
    job->origin = clock_now();
    for (size_t i = 0; done && i < plan->buffer_count; i++)
        done = !plan_buffer_on_device(&plan->buffers[i]) || transfer_in(job, i);
    if (done && job->shop->device->type == DEVICE_SIMULATOR) {
        recorder_turn_to(&job->shop->recorder, PURPOSE_BOUNDS);
        find_addresses(job);
        recorder_turn_to(&job->shop->recorder, PURPOSE_RUN);
    }
    result->timings = pool_alloc(&result->pool, plan->step_count, sizeof *result->timings);
    for (size_t step = 0; done && step < plan->step_count; step++) {
        struct command *command =
            POOL_APPEND(&result->pool, result->commands, result->command_count);
        workshop_report(job->shop, PHASE_KERNEL, step, -1);
        done = job_launch(job, step, command);
        result->timings[step].first = command->end - command->start;
        result->host_clock |= command->by_host;
    }
    job_mute(job);
    workshop_report(job->shop, PHASE_READ, 0, -1);
    for (size_t i = 0; done && i < plan->buffer_count; i++)
        done = !plan_buffer_is_output(&plan->buffers[i]) || transfer_out(job, i);
    result->timing_count = done ? plan->step_count : 0;
    return done;
}

void job_summarise(struct job *job)
{
    for (size_t i = 0; i < job->plan->buffer_count; i++) {
        struct contents_view view = contents_view(&job->plan->buffers[i], job->memory);
        if (!plan_buffer_has_contents(view.buffer))
            continue;
        workshop_report(job->shop, PHASE_COMPARE, 0, (double)i / (double)job->plan->buffer_count);
        job->result.summaries[i] = summary_of(&view);
    }
}

void job_preview(struct job *job)
{
    if (!job->has_previewed && job->settings->wants_preview) {
        struct wire payload = {0};
        wire_result(&payload,
                    &(struct result){.has_buffers = true,
                                     .summaries = job->result.summaries,
                                     .summary_count = job->result.summary_count},
                    job->plan);
        workshop_send(job->shop, MESSAGE_PREVIEW, &payload);
    }
    job->has_previewed = true;
}

/* Every pass starts from the filled buffers. Otherwise a counter would run on, and x *= 2 would
 * be timed on infinities. */
static bool timed_pass(struct job *job, double fraction, int64_t *reported)
{
    const struct plan *plan = job->plan;
    struct result *result = &job->result;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (job->mems[i] && (result->summaries[i].changed || plan->step_count > 1) &&
            !plan->buffers[i].read_only && !transfer_restore(job, i))
            return false;
    }
    for (size_t step = 0; step < plan->step_count; step++) {
        struct timing *timing = &result->timings[step];
        struct command command;
        if (clock_now() - *reported > PROGRESS_INTERVAL) {
            workshop_report(job->shop, PHASE_TIME, step, fraction);
            *reported = clock_now();
        }
        if (!job_launch(job, step, &command))
            return false;
        *POOL_APPEND(&result->pool, timing->warm, timing->warm_count) = command.end - command.start;
    }
    return true;
}

static void time_passes(struct job *job, const struct run_settings *settings)
{
    int64_t began = clock_now();
    int64_t reported = 0;
    uint64_t first = 0;
    recorder_turn_to(&job->shop->recorder, PURPOSE_TIMES);
    for (size_t step = 0; step < job->plan->step_count; step++)
        first += job->result.timings[step].first;
    if (settings->time_budget && first > (uint64_t)SECOND)
        return;
    for (size_t pass = 0; pass < settings->passes; pass++) {
        if ((settings->time_budget && pass && clock_now() - began > settings->time_budget) ||
            workshop_is_hurried(job->shop) ||
            !timed_pass(job, (double)pass / (double)settings->passes, &reported))
            return;
    }
}

struct result run_plan(struct workshop *shop, const struct plan *plan,
                       const struct run_settings *settings, char *memory)
{
    struct job job = {.shop = shop, .plan = plan, .settings = settings, .real_stdout = -1};
    job.memory = memory;
    job.mems = pool_alloc(&job.scratch, plan->buffer_count, sizeof(cl_mem));
    job.host_blocks = pool_alloc(&job.scratch, plan->buffer_count, sizeof *job.host_blocks);
    job.is_read = pool_alloc(&job.scratch, plan->buffer_count, sizeof *job.is_read);
    job.result.summary_count = plan->buffer_count;
    job.result.summaries =
        pool_alloc(&job.result.pool, plan->buffer_count, sizeof *job.result.summaries);
    job.result.host_clock = settings->by_host_clock ||
                            device_number(shop->device, CL_DEVICE_PROFILING_TIMER_RESOLUTION) == 0;
    guard_report_faults(shop);

    shop->recorder.calls = &job.result.calls;
    /* After a stray access the real pass is left out: it would damage the driver's own memory. */
    if ((!plan->groups.count || groups_prepare(&job)) && fill_buffers(&job) &&
        look_for_strays(&job, settings->guarding) && (job.result.stray_count || first_pass(&job))) {
        job_summarise(&job);
        job.result.has_buffers = true;
        if (!job.result.stray_count) {
            job_preview(&job);
            time_passes(&job, settings);
        }
        if (!job.result.stray_count && plan->groups.finds_writers)
            groups_find_writers(&job);
    }
    recorder_turn_to(&shop->recorder, PURPOSE_RUN);
    job_release_buffers(&job);
    shop->recorder.calls = NULL;
    job_unmute(&job);
    pool_free(&job.scratch);
    return job.result;
}
