/* One step: its arguments, and its launch over the whole range or over some of its groups. */
#include "worker/execution.h"

#include "core/opencl/clerror.h"
#include "core/plan/groups.h"

#include <stdlib.h>
#include <time.h>

static const char *value_text(struct pool *pool, const struct argument *argument,
                              const struct binding *binding)
{
    return argument->type.component_count && argument->type.size <= binding->size
               ? pool_format(pool, "&(%s){%s}", argument->type.name,
                             type_element_text(pool, &argument->type, binding->bytes, 0))
               : "&value";
}

static bool set_argument(struct execution *execution, cl_kernel handle, const struct kernel *kernel,
                         const struct plan_step *step, cl_uint index, cl_sampler *sampler)
{
    struct worker_state *worker = execution->worker;
    const struct binding *binding = &step->bindings[index];
    const char *name = kernel_shown_name(step->kernel);
    cl_int status;
    if (binding->kind == ARGUMENT_SAMPLER) {
        const struct sampler *modes = binding->bytes;
        worker->call_log.makes = binding->argument;
        CREATE(worker, *sampler, status, clCreateSampler,
               (worker->context, modes->normalized, modes->addressing, modes->filter, &status),
               "context, %s, 0x%x, 0x%x, &status", modes->normalized ? "CL_TRUE" : "CL_FALSE",
               modes->addressing, modes->filter);
        if (!execution_check(execution, status, "clCreateSampler", binding->argument))
            return false;
        status = CALL(worker, clSetKernelArg, (handle, index, sizeof(cl_sampler), sampler),
                      "%s, %u, sizeof(cl_sampler), &%s", name, index, binding->argument);
    } else if (binding->kind == ARGUMENT_LOCAL) {
        size_t bytes = plan_buffer_bytes(&execution->plan->buffers[binding->buffer]);
        status = CALL(worker, clSetKernelArg, (handle, index, bytes, NULL), "%s, %u, %zu, NULL",
                      name, index, bytes);
    } else if (binding->kind != ARGUMENT_VALUE) {
        status = CALL(worker, clSetKernelArg,
                      (handle, index, sizeof(cl_mem), &execution->mems[binding->buffer]),
                      "%s, %u, sizeof(cl_mem), &%s", name, index,
                      execution->plan->buffers[binding->buffer].name);
    } else {
        const char *value =
            worker->call_log.purpose == PURPOSE_RUN
                ? value_text(&execution->scratch, &kernel->arguments[index], binding)
                : "";
        status = CALL(worker, clSetKernelArg, (handle, index, binding->size, binding->bytes),
                      "%s, %u, %zu, %s", name, index, binding->size, value);
    }
    return execution_check(execution, status, "clSetKernelArg", binding->argument);
}

static struct label sizes_text(const size_t *sizes, unsigned rank)
{
    if (!sizes)
        return label_format("NULL");
    struct label text = label_format("%zu", sizes[0]);
    for (unsigned axis = 1; axis < rank; axis++)
        text = label_format("%s, %zu", text.text, sizes[axis]);
    return label_format("{%s}", text.text);
}

/* PoCL compiles a kernel for its local size at the first launch, before the event starts to run. */
static void wait_for_compiler(struct worker_state *worker, cl_event event)
{
    if (!device_is_pocl(worker->device) || worker->device->type != DEVICE_CPU ||
        worker->call_log.purpose == PURPOSE_TIMES)
        return;
    int64_t began = clock_now();
    cl_int state;
    while (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) ==
               CL_SUCCESS &&
           state > CL_RUNNING) {
        int64_t waited = clock_now() - began;
        if (waited > MILLISECOND && !worker->progress.is_compiling)
            worker_state_report_compiling(worker, true);
        nanosleep(&(struct timespec){.tv_nsec = (long)MIN(waited / 4, MILLISECOND)}, NULL);
    }
    if (worker->progress.is_compiling)
        worker_state_report_compiling(worker, false);
}

static bool enqueue_and_wait(struct execution *execution, cl_kernel kernel,
                             const struct plan_step *step, const struct ndrange *range,
                             struct command *command)
{
    unsigned rank = range->global.rank;
    const size_t *offset = ndrange_has_offset(range) ? range->offset : NULL;
    const size_t *local = range->local.rank ? range->local.extent : NULL;
    struct label sizes[] = {sizes_text(offset, rank), sizes_text(range->global.extent, rank),
                            sizes_text(local, rank)};
    cl_event event = NULL;
    int64_t began = clock_now();
    cl_int status =
        CALL(execution->worker, clEnqueueNDRangeKernel,
             (execution->worker->queue, kernel, rank, offset, range->global.extent, local, 0, NULL,
              &event),
             "queue, %s, %u, %s, %s, %s, 0, NULL, &event", kernel_shown_name(step->kernel), rank,
             sizes[0].text, sizes[1].text, sizes[2].text);
    if (!execution_check(execution, status, "clEnqueueNDRangeKernel", plan_step_name(step)))
        return false;
    wait_for_compiler(execution->worker, event);
    status = execution_finish_command(execution, began, event, event, command);
    if (status == CL_SUCCESS)
        return true;
    execution->result.driver_failed = true;
    findings_add(&execution->result.findings, "crash-stopped-by-device", SEVERITY_ERROR, NOWHERE,
                 "the device stopped '%s': %s (%s)", plan_step_name(step),
                 clerror_explanation(status), clerror_name(status).text);
    findings_last(&execution->result.findings)->call = "clWaitForEvents";
    findings_fix(
        &execution->result.findings, "%s",
        execution->worker->device->type == DEVICE_CPU
            ? "run it with --check to look for a mistake; if there is none, try another device"
            : "run it on a CPU device, or with --check, to see the buffer and index");
    return false;
}

bool launch_groups(struct execution *execution, size_t index, size_t first, size_t count,
                   struct command *command)
{
    const struct plan_step *step = &execution->plan->steps[index];
    const struct program *program = &execution->worker->program;
    const struct kernel *kernel = program_kernel(program, kernel_shown_name(step->kernel));
    cl_kernel handle =
        count ? execution->worker->partial : execution->worker->kernels[kernel - program->kernels];
    cl_sampler *samplers = xcalloc(step->binding_count, sizeof(cl_sampler));
    *command =
        (struct command){.kind = COMMAND_KERNEL, .index = index, .call = "clEnqueueNDRangeKernel"};
    bool done = true;
    if (!step->binding_count)
        padding_set(handle);
    for (cl_uint i = 0; done && i < step->binding_count; i++)
        done = set_argument(execution, handle, kernel, step, i, &samplers[i]);
    do {
        struct ndrange range = count ? groups_take_box(&step->range, &first, &count) : step->range;
        done = done && enqueue_and_wait(execution, handle, step, &range, command);
    } while (done && count);
    for (size_t i = 0; i < step->binding_count; i++) {
        if (samplers[i])
            CALL(execution->worker, clReleaseSampler, (samplers[i]), "%s",
                 step->bindings[i].argument);
    }
    free(samplers);
    return done;
}

bool launch_step(struct execution *execution, size_t step, struct command *command)
{
    const struct chosen_groups *chosen = &execution->plan->groups;
    return launch_groups(execution, step, chosen->first,
                         step + 1 == execution->plan->step_count ? chosen->count : 0, command);
}
