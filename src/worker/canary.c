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

static bool create_with_zones(struct job *job, size_t index, struct canary *canary)
{
    const struct plan_buffer *buffer = &job->plan->buffers[index];
    struct workshop *shop = job->shop;
    size_t bytes = plan_buffer_bytes(buffer);
    size_t alignment =
        MAX((size_t)device_number(shop->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, 4096);
    size_t zone = size_round_up(CLAMP(bytes, MEBIBYTE / 4, 4 * MEBIBYTE), alignment);
    if (buffer->kind != ARGUMENT_GLOBAL || buffer->read_only ||
        bytes + 2 * zone > device_number(shop->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE))
        return transfer_create(job, index, CL_MEM_COPY_HOST_PTR, job->memory + buffer->before_at);

    cl_int status;
    *canary = (struct canary){NULL, zone, (unsigned char)(0xa5 + index % 16),
                              pool_alloc(&job->scratch, zone, 1)};
    CREATE(shop, canary->whole, status, clCreateBuffer,
           (shop->context, CL_MEM_READ_WRITE, bytes + 2 * zone, NULL, &status), "…");
    /* Not clEnqueueFillBuffer, which faults on NVIDIA 580 at an offset beyond 2 GiB. */
    memset(canary->scratch, canary->pattern, zone);
    for (size_t at = 0; status == CL_SUCCESS && at <= zone + bytes; at += zone + bytes)
        status = OWN_CALL(
            shop, clEnqueueWriteBuffer,
            (shop->queue, canary->whole, CL_TRUE, at, zone, canary->scratch, 0, NULL, NULL));
    if (!job_check(job, status, "clCreateBuffer", buffer->name))
        return false;
    CREATE(shop, job->mems[index], status, clCreateSubBuffer,
           (canary->whole, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
            &(cl_buffer_region){zone, bytes}, &status),
           "…");
    return job_check(job, status, "clCreateSubBuffer", buffer->name) &&
           transfer_restore(job, index);
}

static bool inspect_zone(struct job *job, const struct canary *canary, struct stray stray,
                         int64_t offset)
{
    cl_int status = OWN_CALL(job->shop, clEnqueueReadBuffer,
                             (job->shop->queue, canary->whole, CL_TRUE,
                              (size_t)(offset + (int64_t)canary->zone), canary->zone,
                              canary->scratch, 0, NULL, NULL));
    bool is_whole = canary->scratch[0] == canary->pattern &&
                    memcmp(canary->scratch, canary->scratch + 1, canary->zone - 1) == 0;
    size_t low = is_whole ? canary->zone : 0;
    size_t high = canary->zone - 1;
    while (low < canary->zone && canary->scratch[low] == canary->pattern)
        low++;
    while (high > low && canary->scratch[high] == canary->pattern)
        high--;
    if (status == CL_SUCCESS && low < canary->zone) {
        stray.nearest = offset + (int64_t)(offset < 0 ? high : low);
        stray.farthest = offset + (int64_t)(offset < 0 ? low : high);
        *POOL_APPEND(&job->result.pool, job->result.strays, job->result.stray_count) = stray;
    }
    return job_check(job, status, "clEnqueueReadBuffer", job->plan->buffers[stray.buffer].name);
}

static bool inspect_zones(struct job *job, size_t step, void *context)
{
    const struct canary *canaries = context;
    bool done = true;
    for (size_t i = 0; done && i < job->plan->buffer_count; i++) {
        struct stray stray = {.step = step, .buffer = i, .is_written = true};
        done = !canaries[i].whole ||
               (inspect_zone(job, &canaries[i], stray, -(int64_t)canaries[i].zone) &&
                inspect_zone(job, &canaries[i], stray,
                             (int64_t)plan_buffer_bytes(&job->plan->buffers[i])));
    }
    return done;
}

bool guard_canaries(struct job *job)
{
    size_t count = job->plan->buffer_count;
    struct canary *canaries = pool_alloc(&job->scratch, count, sizeof *canaries);
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = !plan_buffer_on_device(&job->plan->buffers[i]) ||
               create_with_zones(job, i, &canaries[i]);
    done = done && job_guarded_pass(job, inspect_zones, canaries);
    job_release_buffers(job);
    for (size_t i = 0; i < count; i++) {
        if (canaries[i].whole)
            OWN_CALL(job->shop, clReleaseMemObject, (canaries[i].whole));
    }
    return done;
}
