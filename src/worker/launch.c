/* One step: its arguments, and its launch over the whole range or over some of its groups. */
#include "worker/execution.h"

#include "core/opencl/clerror.h"
#include "core/plan/groups.h"

#include <string.h>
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
    if (binding->kind == ARGUMENT_SAMPLER && !*sampler) {
        const struct sampler *modes = binding->bytes;
        worker->call_log.makes = binding->argument;
        CREATE(worker, *sampler, status, clCreateSampler,
               (worker->context, modes->normalized, modes->addressing, modes->filter, &status),
               "context, %s, 0x%x, 0x%x, &status", modes->normalized ? "CL_TRUE" : "CL_FALSE",
               modes->addressing, modes->filter);
        if (!execution_check(execution, status, "clCreateSampler", binding->argument))
            return false;
    }
    if (binding->kind == ARGUMENT_SAMPLER) {
        status = CALL(worker, clSetKernelArg, (handle, index, sizeof(cl_sampler), sampler),
                      "%s, %u, sizeof(cl_sampler), &%s", name, index, binding->argument);
    } else if (binding->kind == ARGUMENT_LOCAL) {
        size_t bytes = plan_buffer_bytes(&execution->plan->buffers[binding->buffer]);
        status = CALL(worker, clSetKernelArg, (handle, index, bytes, NULL), "%s, %u, %zu, NULL",
                      name, index, bytes);
    } else if (binding->region[1]) {
        cl_mem part = regions_get(execution, binding);
        if (!part)
            return false;
        status = CALL(worker, clSetKernelArg, (handle, index, sizeof(cl_mem), &part),
                      "%s, %u, sizeof(cl_mem), &part", name, index);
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
static void wait_for_compiler(struct execution *execution, cl_event event)
{
    struct worker_state *worker = execution->worker;
    const struct walk *walk = &execution->walk;
    if (!device_is_pocl(worker->device) || worker->device->type != DEVICE_CPU ||
        worker->call_log.purpose == PURPOSE_TIMES ||
        (walk->launches[walk->step] > 1 && !plan_step_range_varies(walk->launch) &&
         !walk_is_at_stop(walk)))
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
    if (!worker->progress.is_compiling)
        return;
    worker_state_report_compiling(worker, false);
    execution->compile_time += clock_now() - began;
}

static bool enqueue(struct execution *execution, cl_kernel kernel, const struct ndrange *range,
                    cl_event *event)
{
    const struct plan_step *step = execution->walk.launch;
    unsigned rank = range->global.rank;
    const size_t *offset = ndrange_has_offset(range) ? range->offset : NULL;
    const size_t *local = range->local.rank ? range->local.extent : NULL;
    const size_t *const sizes[] = {offset, range->global.extent, local};
    struct label texts[COUNT_OF(sizes)] = {0};
    for (size_t i = 0; execution->worker->call_log.purpose == PURPOSE_RUN && i < COUNT_OF(sizes);
         i++)
        texts[i] = sizes_text(sizes[i], rank);
    cl_int status =
        CALL(execution->worker, clEnqueueNDRangeKernel,
             (execution->worker->queue, kernel, rank, offset, range->global.extent, local, 0, NULL,
              event),
             "queue, %s, %u, %s, %s, %s, 0, NULL, &event", kernel_shown_name(step->kernel), rank,
             texts[0].text, texts[1].text, texts[2].text);
    return execution_check(execution, status, "clEnqueueNDRangeKernel", plan_step_name(step));
}

void launch_report_stopped(struct execution *execution, size_t step,
                           const struct position *position, cl_int status)
{
    execution->result.driver_failed = true;
    findings_add(&execution->result.findings, "crash-stopped-by-device", SEVERITY_ERROR, NOWHERE,
                 "the device stopped '%s': %s (%s)%s",
                 plan_step_name(&execution->plan->steps[step]), clerror_explanation(status),
                 clerror_name(status).text,
                 position_clause(&execution->scratch, execution->plan, position));
    findings_last(&execution->result.findings)->call = "clWaitForEvents";
    findings_fix(
        &execution->result.findings, "%s",
        execution->worker->device->type == DEVICE_CPU
            ? "run it with --check to look for a mistake; if there is none, try another device"
            : "run it on a CPU device, or with --check, to see the buffer and index");
}

static bool enqueue_and_wait(struct execution *execution, cl_kernel kernel,
                             const struct ndrange *range, struct command *command)
{
    cl_event event = NULL;
    int64_t began = clock_now();
    if (!enqueue(execution, kernel, range, &event))
        return false;
    wait_for_compiler(execution, event);
    cl_int status = execution_finish_command(execution, began, event, event, command);
    if (status != CL_SUCCESS)
        launch_report_stopped(execution, execution->walk.step, &execution->walk.at, status);
    return status == CL_SUCCESS;
}

/* Returns the kernel with its arguments set, or NULL. One that the same step has launched last
 * keeps those that do not change. */
static cl_kernel prepare_kernel(struct execution *execution, bool is_partial)
{
    struct worker_state *worker = execution->worker;
    const struct plan_step *step = execution->walk.launch;
    size_t index = execution->walk.step;
    const struct kernel *kernel = program_kernel(&worker->program, kernel_shown_name(step->kernel));
    size_t number = (size_t)(kernel - worker->program.kernels);
    cl_kernel handle = is_partial ? worker->partial : worker->kernels[number];
    bool is_set = !is_partial && execution->set_steps[number] == index + 1;
    execution->set_steps[number] = is_partial ? 0 : index + 1;
    if (!step->binding_count)
        padding_set(handle);
    for (cl_uint i = 0; i < step->binding_count; i++) {
        const struct binding *binding = &step->bindings[i];
        bool changes =
            binding->formulas.count || (argument_takes_buffer(binding->kind) &&
                                        execution->plan->buffers[binding->buffer].is_swapped);
        if ((!is_set || changes) &&
            !set_argument(execution, handle, kernel, step, i, &execution->samplers[index][i]))
            return NULL;
    }
    return handle;
}

bool launch_enqueue(struct execution *execution, cl_event *event)
{
    cl_kernel handle = prepare_kernel(execution, false);
    return handle && enqueue(execution, handle, &execution->walk.launch->range, event);
}

bool launch_groups(struct execution *execution, size_t first, size_t count, struct command *command)
{
    const struct plan_step *foreseen = &execution->plan->steps[execution->walk.step];
    const struct ndrange *range = &execution->walk.launch->range;
    if (memcmp(range->global.extent, foreseen->range.global.extent, sizeof range->global.extent) !=
            0 ||
        memcmp(range->local.extent, foreseen->range.local.extent, sizeof range->local.extent) !=
            0 ||
        memcmp(range->offset, foreseen->range.offset, sizeof range->offset) != 0)
        return findings_input_error(
            &execution->result.findings, "input-group-range-unknown", NOWHERE,
            "this launch of '%s' cannot run group by group: its range depends on "
            "what a `while` reads from the device",
            plan_step_name(foreseen));
    struct ndrange whole = *range;
    whole.local = foreseen->group;
    cl_kernel handle = prepare_kernel(execution, true);
    bool done = handle != NULL;
    while (done && count) {
        struct ndrange box = groups_take_box(&whole, &first, &count);
        done = enqueue_and_wait(execution, handle, &box, command);
    }
    return done;
}

bool launch_current(struct execution *execution, struct command *command)
{
    const struct chosen_groups *chosen = &execution->plan->groups;
    *command = (struct command){
        .kind = COMMAND_KERNEL, .index = execution->walk.step, .call = "clEnqueueNDRangeKernel"};
    if (chosen->count && walk_is_at_stop(&execution->walk))
        return launch_groups(execution, chosen->first, chosen->count, command);
    cl_kernel handle = prepare_kernel(execution, false);
    return handle && enqueue_and_wait(execution, handle, &execution->walk.launch->range, command);
}

void launch_forget_arguments(struct execution *execution)
{
    memset(execution->set_steps, 0,
           execution->worker->program.kernel_count * sizeof *execution->set_steps);
    for (size_t step = 0; step < execution->plan->step_count; step++) {
        for (size_t i = 0; i < execution->plan->steps[step].binding_count; i++) {
            cl_sampler *sampler = &execution->samplers[step][i];
            if (*sampler)
                CALL(execution->worker, clReleaseSampler, (*sampler), "%s",
                     execution->plan->steps[step].bindings[i].argument);
            *sampler = NULL;
        }
    }
}
