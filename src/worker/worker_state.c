#include "worker/worker_state.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

void worker_state_send(struct worker_state *worker, enum message_type type, struct wire *payload)
{
    channel_queue(&worker->channel, type, worker->request, payload, -1);
    if (!channel_flush(&worker->channel))
        _exit(EXIT_SUCCESS);
}

void worker_state_report(struct worker_state *worker, enum phase phase, size_t step,
                         double fraction)
{
    worker->progress = (struct progress){phase, step, fraction};
    worker_state_report_compiling(worker, false);
}

void worker_state_report_compiling(struct worker_state *worker, bool is_compiling)
{
    struct wire payload = {0};
    worker->progress.is_compiling = is_compiling;
    wire_progress(&payload, &worker->progress);
    worker_state_send(worker, MESSAGE_PROGRESS, &payload);
}

/* Nothing else is sent while a request is being served. */
bool worker_state_is_hurried(const struct worker_state *worker)
{
    return worker->channel.in.length > worker->channel.consumed ||
           poll(&(struct pollfd){worker->channel.fd, POLLIN, 0}, 1, 0) > 0;
}

cl_kernel worker_state_build_helper(struct worker_state *worker, const char *text,
                                    const char *options, const char *name)
{
    cl_program program = clCreateProgramWithSource(worker->context, 1, &text, NULL, NULL);
    if (!program)
        return NULL;
    cl_kernel kernel = OWN_CALL(worker, clBuildProgram,
                                (program, 1, &worker->id, options, NULL, NULL)) == CL_SUCCESS
                           ? clCreateKernel(program, name, NULL)
                           : NULL;
    clReleaseProgram(program);
    return kernel;
}

bool worker_state_run_helper(struct worker_state *worker, cl_kernel helper, uint64_t *answers,
                             size_t count)
{
    const size_t one = 1;
    cl_mem out =
        clCreateBuffer(worker->context, CL_MEM_WRITE_ONLY, count * sizeof *answers, NULL, NULL);
    bool answered =
        out && clSetKernelArg(helper, 0, sizeof(cl_mem), &out) == CL_SUCCESS &&
        OWN_CALL(worker, clEnqueueNDRangeKernel,
                 (worker->queue, helper, 1, NULL, &one, &one, 0, NULL, NULL)) == CL_SUCCESS &&
        clEnqueueReadBuffer(worker->queue, out, CL_TRUE, 0, count * sizeof *answers, answers, 0,
                            NULL, NULL) == CL_SUCCESS;
    if (out)
        clReleaseMemObject(out);
    return answered;
}
