#include "worker/execution.h"

#include "core/opencl/clerror.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NVIDIA_ILLEGAL_ACCESS = -9999 };

bool job_check(struct job *job, cl_int status, const char *call, const char *subject)
{
    if (status == CL_SUCCESS)
        return true;
    findings_add(&job->result.findings, FINDING_LAUNCH, SEVERITY_ERROR, NOWHERE,
                 "%s failed for '%s': %s (%s)", call, subject, clerror_explanation(status),
                 clerror_name(status).text);
    job->result.driver_failed |= status == CL_OUT_OF_RESOURCES ||
                                 status == CL_INVALID_COMMAND_QUEUE ||
                                 status == NVIDIA_ILLEGAL_ACCESS;
    return false;
}

static bool read_stamps(struct job *job, cl_event first, cl_event last, cl_ulong stamps[4])
{
    static const cl_profiling_info names[] = {CL_PROFILING_COMMAND_QUEUED,
                                              CL_PROFILING_COMMAND_SUBMIT,
                                              CL_PROFILING_COMMAND_START, CL_PROFILING_COMMAND_END};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (OWN_CALL(job->shop, clGetEventProfilingInfo,
                     (i == 3 ? last : first, names[i], sizeof stamps[i], &stamps[i], NULL)) !=
            CL_SUCCESS)
            return false;
    }
    return stamps[3] > 3 && stamps[3] >= stamps[2]; /* rusticl answers 0, 1, 2, 3 */
}

cl_int job_finish_command(struct job *job, int64_t began, cl_event first, cl_event last,
                          struct command *command)
{
    struct workshop *shop = job->shop;
    enum purpose purpose = shop->recorder.purpose;
    enum purpose for_stamps = purpose == PURPOSE_RUN ? PURPOSE_TIMES : purpose;
    bool has_blocked = command->kind != COMMAND_KERNEL && first == last &&
                       job->plan->buffers[command->index].transfer != TRANSFER_WRITE_ASYNC;
    recorder_turn_to(&shop->recorder, has_blocked ? for_stamps : purpose);
    cl_int status = last ? CALL(shop, clWaitForEvents, (1, &last), "1, &event") : CL_SUCCESS;
    recorder_turn_to(&shop->recorder, for_stamps);
    uint64_t queued = (uint64_t)(began - job->origin);
    command->queued = command->submit = command->start = queued;
    command->end = (uint64_t)(clock_now() - job->origin);
    cl_ulong stamps[4];
    command->by_host = !last || job->result.host_clock || !read_stamps(job, first, last, stamps);
    if (!command->by_host) {
        cl_ulong base = MIN(stamps[0], stamps[2]);
        command->submit = queued + (CLAMP(stamps[1], base, stamps[2]) - base);
        command->start = queued + (stamps[2] - base);
        command->end = queued + (stamps[3] - base);
    }
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    if (first && first != last)
        OWN_CALL(shop, clReleaseEvent, (first));
    if (last)
        OWN_CALL(shop, clReleaseEvent, (last));
    recorder_turn_to(&shop->recorder, purpose);
    return status;
}

static bool fetch_outputs(struct job *job)
{
    bool done = true;
    for (size_t i = 0; done && i < job->plan->buffer_count; i++)
        done = !plan_buffer_is_output(&job->plan->buffers[i]) || transfer_fetch(job, i);
    return done;
}

static bool preview_early(struct job *job)
{
    if (!job->settings->wants_preview || job->has_previewed)
        return true;
    if (!fetch_outputs(job))
        return false;
    job_summarise(job);
    job_preview(job);
    return true;
}

bool job_guarded_pass(struct job *job, bool (*inspect)(struct job *job, size_t step, void *context),
                      void *context)
{
    bool done = true;
    for (size_t step = 0; done && step < job->plan->step_count; step++) {
        struct command ignored;
        if (job->result.stray_count && job->result.strays[0].step < step)
            break;
        workshop_report(job->shop, PHASE_GUARD, step, -1);
        done = job_launch(job, step, &ignored) &&
               (step + 1 < job->plan->step_count || preview_early(job)) &&
               inspect(job, step, context);
    }
    job_mute(job);
    return done && (!job->result.stray_count || fetch_outputs(job));
}

void job_release_buffers(struct job *job)
{
    for (size_t i = 0; i < job->plan->buffer_count; i++) {
        if (job->mems[i])
            CALL(job->shop, clReleaseMemObject, (job->mems[i]), "%s", job->plan->buffers[i].name);
        job->mems[i] = NULL;
    }
    clFinish(job->shop->queue);
    for (size_t i = 0; i < job->plan->buffer_count; i++) {
        free(job->host_blocks[i]);
        job->host_blocks[i] = NULL;
    }
}

void job_mute(struct job *job)
{
    if (job->real_stdout >= 0)
        return;
    clFinish(job->shop->queue);
    fflush(stdout);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return;
    job->real_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
}

void job_unmute(struct job *job)
{
    if (job->real_stdout < 0)
        return;
    fflush(stdout);
    dup2(job->real_stdout, STDOUT_FILENO);
    close(job->real_stdout);
}
