/* Bounds checks where a fault cannot be caught, as on GPUs. The kernel gets a sub-buffer between
 * two zones of a known pattern, and a write outside it shows as a change. Reads leave no trace. */
#include "worker/execution.h"

#include <string.h>

struct canary {
    cl_mem whole; /* NULL for a buffer without zones */
    size_t zone;
    unsigned char pattern; /* its own, so that a copy from one zone into another shows too */
    unsigned char *scratch;
};

static bool create_with_zones(struct execution *execution, size_t index, struct canary *canary)
{
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    struct worker_state *worker = execution->worker;
    size_t bytes = plan_buffer_bytes(buffer);
    size_t alignment =
        MAX((size_t)device_number(worker->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 4096);
    size_t zone = size_round_up(CLAMP(bytes, MEBIBYTE / 4, 4 * MEBIBYTE), alignment);
    if (buffer->kind != ARGUMENT_GLOBAL || buffer->read_only ||
        bytes + 2 * zone > device_number(worker->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE))
        return transfer_create(execution, index, CL_MEM_COPY_HOST_PTR,
                               execution->memory + buffer->before_at);

    cl_int status;
    *canary = (struct canary){NULL, zone, (unsigned char)(0xa5 + index % 16),
                              pool_alloc(&execution->scratch, zone, 1)};
    CREATE(worker, canary->whole, status, clCreateBuffer,
           (worker->context, CL_MEM_READ_WRITE, bytes + 2 * zone, NULL, &status), "…");
    /* Not clEnqueueFillBuffer, which faults on NVIDIA 580 at an offset beyond 2 GiB. */
    memset(canary->scratch, canary->pattern, zone);
    for (size_t at = 0; status == CL_SUCCESS && at <= zone + bytes; at += zone + bytes)
        status = OWN_CALL(
            worker, clEnqueueWriteBuffer,
            (worker->queue, canary->whole, CL_TRUE, at, zone, canary->scratch, 0, NULL, NULL));
    if (!execution_check(execution, status, "clCreateBuffer", buffer->name))
        return false;
    CREATE(worker, execution->mems[index], status, clCreateSubBuffer,
           (canary->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
            &(cl_buffer_region){zone, bytes}, &status),
           "…");
    return execution_check(execution, status, "clCreateSubBuffer", buffer->name) &&
           transfer_copy(execution, index, NULL, true);
}

static bool inspect_zone(struct execution *execution, const struct canary *canary,
                         struct out_of_bounds access, int64_t offset)
{
    cl_int status = OWN_CALL(execution->worker, clEnqueueReadBuffer,
                             (execution->worker->queue, canary->whole, CL_TRUE,
                              (size_t)(offset + (int64_t)canary->zone), canary->zone,
                              canary->scratch, 0, NULL, NULL));
    bool is_untouched = canary->scratch[0] == canary->pattern &&
                        memcmp(canary->scratch, canary->scratch + 1, canary->zone - 1) == 0;
    if (status == CL_SUCCESS && !is_untouched) {
        size_t low = 0;
        size_t high = canary->zone - 1;
        while (canary->scratch[low] == canary->pattern)
            low++;
        while (canary->scratch[high] == canary->pattern)
            high--;
        access.nearest = offset + (int64_t)(offset < 0 ? high : low);
        access.farthest = offset + (int64_t)(offset < 0 ? low : high);
        *POOL_APPEND(&execution->result.pool, execution->result.out_of_bounds,
                     execution->result.out_of_bounds_count) = access;
    }
    return execution_check(execution, status, "clEnqueueReadBuffer",
                           execution->plan->buffers[access.buffer].name);
}

static bool inspect_zones(struct execution *execution, void *context)
{
    const struct canary *canaries = context;
    bool done = true;
    for (size_t i = 0; done && i < execution->plan->buffer_count; i++) {
        struct out_of_bounds access = {.buffer = execution->holders[i], .is_written = true};
        done = !canaries[i].whole ||
               (inspect_zone(execution, &canaries[i], access, -(int64_t)canaries[i].zone) &&
                inspect_zone(execution, &canaries[i], access,
                             (int64_t)plan_buffer_bytes(&execution->plan->buffers[i])));
    }
    return done;
}

static bool canary_pass(struct execution *execution, struct inspection *inspection)
{
    size_t count = execution->plan->buffer_count;
    struct canary *canaries = pool_alloc(&execution->scratch, count, sizeof *canaries);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = !plan_buffer_on_device(&execution->plan->buffers[i]) ||
               create_with_zones(execution, i, &canaries[i]);
    inspection->context = canaries;
    done = done && guarded_pass_run(execution, inspection);
    execution_release_buffers(execution);
    for (size_t i = 0; i < count; i++) {
        if (canaries[i].whole)
            OWN_CALL(execution->worker, clReleaseMemObject, (canaries[i].whole));
    }
    return done;
}

/* Reading the zones takes far longer than a short launch. So a loop is first inspected only now and
 * then, and after a find it runs again to tell the round. */
bool guard_canaries(struct execution *execution)
{
    struct result *result = &execution->result;
    struct inspection inspection = {inspect_zones, .each_from = UINT64_MAX};
    bool done = canary_pass(execution, &inspection);
    if (!done || !result->out_of_bounds_count || !result->out_of_bounds[0].position.is_vague)
        return done;
    struct out_of_bounds *vague = result->out_of_bounds;
    size_t count = result->out_of_bounds_count;
    result->out_of_bounds = NULL;
    result->out_of_bounds_count = 0;
    inspection.each_from = inspection.clean;
    done = canary_pass(execution, &inspection);
    if (!result->out_of_bounds_count) { /* it does not happen every time */
        result->out_of_bounds = vague;
        result->out_of_bounds_count = count;
    }
    return done;
}
