#include "worker/execution.h"

#include "base/parallel.h"
#include "core/protocol/shared.h"

#include <stdlib.h>
#include <string.h>

enum { HOST_BLOCK_ALIGNMENT = 4096 }; /* what drivers ask for before they use memory in place */

#define LARGE_BUFFER (32 * MEBIBYTE)

static const size_t corner[3] = {0, 0, 0};

/* A transfer under way. */
struct move {
    struct execution *execution;
    const struct plan_buffer *buffer;
    cl_mem mem;
    char *host;
    bool to_device;
    const char *call;
    cl_event first, last;
    uint64_t copy_start, copy_end;
};

static const char *creating_call(const struct plan_buffer *buffer)
{
    return argument_is_image(buffer->kind) ? "clCreateImage" : "clCreateBuffer";
}

static struct label flags_text(cl_mem_flags flags)
{
    return label_format("%s%s", flags & CL_MEM_READ_ONLY ? "CL_MEM_READ_ONLY" : "CL_MEM_READ_WRITE",
                        flags & CL_MEM_USE_HOST_PTR     ? " | CL_MEM_USE_HOST_PTR"
                        : flags & CL_MEM_ALLOC_HOST_PTR ? " | CL_MEM_ALLOC_HOST_PTR"
                        : flags & CL_MEM_COPY_HOST_PTR  ? " | CL_MEM_COPY_HOST_PTR"
                                                        : "");
}

bool transfer_create(struct execution *execution, size_t index, cl_mem_flags flags, void *host)
{
    struct worker_state *worker = execution->worker;
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    const size_t *extent = buffer->shape.extent;
    struct label host_name = host ? label_format("host_%s", buffer->name) : label_format("NULL");
    cl_int status;
    worker->call_log.makes = buffer->name;
    flags |= buffer->read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (argument_is_image(buffer->kind)) {
        struct image_format format = plan_buffer_image_format(buffer);
        cl_image_desc description = {.image_type = buffer->kind == ARGUMENT_IMAGE3D
                                                       ? CL_MEM_OBJECT_IMAGE3D
                                                       : CL_MEM_OBJECT_IMAGE2D,
                                     .image_width = extent[0],
                                     .image_height = extent[1],
                                     .image_depth = extent[2]};
        CREATE(worker, execution->mems[index], status, clCreateImage,
               (worker->context, flags, &(cl_image_format){format.order, format.channel},
                &description, host, &status),
               "context, %s, {CL_%s, CL_%s}, {%s}, %s, &status", flags_text(flags).text,
               image_order_name(&execution->scratch, format.order),
               image_channel_name(&execution->scratch, format.channel),
               shape_setting(&execution->scratch, &buffer->shape), host_name.text);
    } else {
        CREATE(worker, execution->mems[index], status, clCreateBuffer,
               (worker->context, flags, plan_buffer_bytes(buffer), host, &status),
               "context, %s, %zu, %s, &status", flags_text(flags).text, plan_buffer_bytes(buffer),
               host_name.text);
    }
    return execution_check(execution, status, creating_call(buffer), buffer->name);
}

static struct move begin_move(struct execution *execution, size_t index, bool to_device)
{
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    /* Not at the start, when the guards need the room. */
    if (!to_device && !execution->is_read[index] && !execution->worker->memory.is_reused)
        shared_prepare(execution->memory + buffer->after_at, plan_buffer_bytes(buffer));
    execution->is_read[index] |= !to_device;
    char *host = execution->memory + (to_device ? buffer->before_at : buffer->after_at);
    return (struct move){execution, buffer, execution->mems[index], host, to_device};
}

static cl_int move_by_copy(struct move *move, cl_bool blocking)
{
    struct worker_state *worker = move->execution->worker;
    cl_command_queue queue = worker->queue;
    const char *name = move->buffer->name;
    const char *waits = blocking ? "CL_TRUE" : "CL_FALSE";
    const size_t *region = move->buffer->shape.extent;
    size_t bytes = plan_buffer_bytes(move->buffer);
    cl_int status;
    worker->call_log.began = clock_now();
    if (argument_is_image(move->buffer->kind)) {
        move->call = move->to_device ? "clEnqueueWriteImage" : "clEnqueueReadImage";
        status = move->to_device ? clEnqueueWriteImage(queue, move->mem, blocking, corner, region,
                                                       0, 0, move->host, 0, NULL, &move->last)
                                 : clEnqueueReadImage(queue, move->mem, blocking, corner, region, 0,
                                                      0, move->host, 0, NULL, &move->last);
        call_log_end(&worker->call_log, move->call, status,
                     "queue, %s, %s, {0, 0, 0}, {%zu, %zu, %zu}, 0, 0, host_%s, 0, NULL, &event",
                     name, waits, region[0], region[1], region[2], name);
    } else {
        move->call = move->to_device ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer";
        status = move->to_device ? clEnqueueWriteBuffer(queue, move->mem, blocking, 0, bytes,
                                                        move->host, 0, NULL, &move->last)
                                 : clEnqueueReadBuffer(queue, move->mem, blocking, 0, bytes,
                                                       move->host, 0, NULL, &move->last);
        call_log_end(&worker->call_log, move->call, status,
                     "queue, %s, %s, 0, %zu, host_%s, 0, NULL, &event", name, waits, bytes, name);
    }
    move->first = move->last;
    return status;
}

static cl_int move_by_map(struct move *move)
{
    struct worker_state *worker = move->execution->worker;
    const char *name = move->buffer->name;
    bool is_image = argument_is_image(move->buffer->kind);
    cl_map_flags flags = move->to_device ? CL_MAP_WRITE : CL_MAP_READ;
    const char *flags_name = move->to_device ? "CL_MAP_WRITE" : "CL_MAP_READ";
    struct shape shape = is_image ? move->buffer->shape : shape_line(move->buffer->count);
    size_t row_bytes = shape.extent[0] * move->buffer->type.size;
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    char *mapped;
    cl_int status;
    move->call = is_image ? "clEnqueueMapImage" : "clEnqueueMapBuffer";
    worker->call_log.makes = "pointer";
    if (is_image)
        CREATE(worker, mapped, status, clEnqueueMapImage,
               (worker->queue, move->mem, CL_TRUE, flags, corner, shape.extent, &row_pitch,
                &slice_pitch, 0, NULL, &move->first, &status),
               "queue, %s, CL_TRUE, %s, {0, 0, 0}, {%zu, %zu, %zu}, &row_pitch, &slice_pitch, 0, "
               "NULL, &event, &status",
               name, flags_name, shape.extent[0], shape.extent[1], shape.extent[2]);
    else
        CREATE(worker, mapped, status, clEnqueueMapBuffer,
               (worker->queue, move->mem, CL_TRUE, flags, 0, row_bytes, 0, NULL, &move->first,
                &status),
               "queue, %s, CL_TRUE, %s, 0, %zu, 0, NULL, &event, &status", name, flags_name,
               row_bytes);
    if (status != CL_SUCCESS)
        return status;
    move->copy_start = (uint64_t)(clock_now() - move->execution->origin);
    for (size_t row = 0; row < shape.extent[1] * shape.extent[2]; row++) {
        char *there =
            mapped + row % shape.extent[1] * row_pitch + row / shape.extent[1] * slice_pitch;
        char *here = move->host + row * row_bytes;
        memcpy(move->to_device ? there : here, move->to_device ? here : there, row_bytes);
    }
    move->copy_end = (uint64_t)(clock_now() - move->execution->origin);
    return CALL(worker, clEnqueueUnmapMemObject,
                (worker->queue, move->mem, mapped, 0, NULL, &move->last),
                "queue, %s, pointer, 0, NULL, &event", name);
}

/* With `recorded`, it joins the result's commands. */
static bool end_move(struct move *move, cl_int status, int64_t began, bool recorded)
{
    struct execution *execution = move->execution;
    struct command command = {.kind = move->to_device ? COMMAND_WRITE : COMMAND_READ,
                              .index = (size_t)(move->buffer - execution->plan->buffers),
                              .call = move->call,
                              .copy_start = move->copy_start,
                              .copy_end = move->copy_end};
    if (status == CL_SUCCESS)
        status = execution_finish_command(execution, began, move->first, move->last, &command);
    if (recorded)
        *POOL_APPEND(&execution->result.pool, execution->result.commands,
                     execution->result.command_count) = command;
    return execution_check(execution, status, move->call, move->buffer->name);
}

static bool move_once(struct execution *execution, size_t index, bool to_device)
{
    struct move move = begin_move(execution, index, to_device);
    enum transfer mode = move.buffer->transfer;
    int64_t began = clock_now();
    bool maps = mode == TRANSFER_MAP || mode == TRANSFER_USE_HOST_PTR;
    return end_move(&move,
                    maps ? move_by_map(&move) : move_by_copy(&move, mode != TRANSFER_WRITE_ASYNC),
                    began, true);
}

bool transfer_is_scratch(const struct execution *execution, size_t index)
{
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    return execution->settings->has_scratch && plan_buffer_is_output(buffer) &&
           plan_buffer_starts_as_zeros(buffer) && !plan_buffer_has_expect(buffer);
}

bool transfer_move(struct execution *execution, size_t index, bool to_device)
{
    bool done = true;
    if (transfer_is_scratch(execution, index))
        return true;
    for (size_t i = 0; done && i <= execution->settings->transfer_repeats; i++)
        done = move_once(execution, index, to_device);
    return done;
}

static void touch_piece(void *context, size_t index)
{
    shared_populate((char *)context + index * HUGE_PAGE, HUGE_PAGE);
}

/* A CPU device's new buffer has no pages yet. Faulting them in one by one takes ten times as long
 * as the copy, so for a large one all cores do that first. They stay the pages that any host
 * program would get, so the kernel's time is the same. */
static void touch_pages(struct execution *execution, size_t index)
{
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    size_t bytes = plan_buffer_bytes(buffer);
    if (bytes < LARGE_BUFFER || execution->worker->device->type != DEVICE_CPU ||
        argument_is_image(buffer->kind))
        return;
    struct worker_state *worker = execution->worker;
    worker->call_log.purpose = PURPOSE_TIMES;
    char *mapped;
    cl_int status;
    if (CREATE(worker, mapped, status, clEnqueueMapBuffer,
               (worker->queue, execution->mems[index], CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, NULL,
                NULL, &status),
               "…") == CL_SUCCESS) {
        size_t gap = size_round_up((uintptr_t)mapped, HOST_BLOCK_ALIGNMENT) - (uintptr_t)mapped;
        parallel_for((bytes - gap) / HUGE_PAGE, touch_piece, mapped + gap);
        OWN_CALL(worker, clEnqueueUnmapMemObject,
                 (worker->queue, execution->mems[index], mapped, 0, NULL, NULL));
        OWN_CALL(worker, clFinish, (worker->queue));
    }
    worker->call_log.purpose = PURPOSE_RUN;
}

bool transfer_in(struct execution *execution, size_t index)
{
    struct move move = begin_move(execution, index, true);
    enum transfer mode = move.buffer->transfer;
    if (mode != TRANSFER_USE_HOST_PTR && mode != TRANSFER_COPY_HOST_PTR) {
        if (!transfer_create(execution, index, mode == TRANSFER_MAP ? CL_MEM_ALLOC_HOST_PTR : 0,
                             NULL))
            return false;
        touch_pages(execution, index);
        return transfer_move(execution, index, true);
    }

    void *host = move.host;
    /* The kernel may change it, and the contents from before must stay. */
    if (mode == TRANSFER_USE_HOST_PTR) {
        size_t bytes = plan_buffer_bytes(move.buffer);
        execution->host_blocks[index] =
            aligned_alloc(HOST_BLOCK_ALIGNMENT, size_round_up(bytes, HOST_BLOCK_ALIGNMENT));
        if (!execution->host_blocks[index])
            return execution_check(execution, CL_OUT_OF_HOST_MEMORY, "aligned_alloc",
                                   move.buffer->name);
        host = memcpy(execution->host_blocks[index], host, bytes);
    }
    int64_t began = clock_now();
    move.call = creating_call(move.buffer);
    return transfer_create(
               execution, index,
               mode == TRANSFER_USE_HOST_PTR ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, host) &&
           end_move(&move, CL_SUCCESS, began, true);
}

bool transfer_copy(struct execution *execution, size_t index, void *host, bool to_device)
{
    if (transfer_is_scratch(execution, index))
        return true;
    struct move move = begin_move(execution, index, to_device);
    move.host = host ? host : move.host;
    return end_move(&move, move_by_copy(&move, CL_TRUE), execution->origin, false);
}

bool transfer_copy_outputs(struct execution *execution, bool to_device)
{
    bool done = true;
    for (size_t i = 0; done && i < execution->plan->buffer_count; i++)
        done = !plan_buffer_is_output(&execution->plan->buffers[i]) ||
               transfer_copy(execution, i, NULL, to_device);
    return done;
}

/* One element is read at first, as a host program would. Reading on from there, as a sum does,
 * takes twice as many each time. */
const void *transfer_fetch(void *context, size_t number, size_t index)
{
    struct execution *execution = context;
    struct worker_state *worker = execution->worker;
    struct fetched *last = &execution->fetched;
    const struct plan_buffer *buffer = &execution->plan->buffers[number];
    const char *array = buffer->name;
    size_t size = buffer->type.size;
    cl_mem mem = execution->mems[number];
    if (!plan_buffer_is_output(buffer))
        return execution->memory + buffer->before_at + index * size;
    bool is_current = last->mem == mem && last->launches == execution->walk.at.launches;
    if (is_current && index - last->first < last->count)
        return last->bytes + (index - last->first) * size;
    bool reads_on = is_current && last->count && index == last->first + last->count;
    last->count =
        MIN(reads_on ? 2 * last->count : 1, MIN(buffer->count - index, MEBIBYTE / size + 1));
    last->bytes = xrealloc(last->bytes, last->count * size);
    last->mem = mem;
    last->first = index;
    last->launches = execution->walk.at.launches;
    cl_int status = CALL(
        worker, clEnqueueReadBuffer,
        (worker->queue, mem, CL_TRUE, index * size, last->count * size, last->bytes, 0, NULL, NULL),
        "queue, %s, CL_TRUE, %zu, %zu, &value, 0, NULL, NULL", array, index * size,
        last->count * size);
    return execution_check(execution, status, "clEnqueueReadBuffer", array) ? last->bytes : NULL;
}
