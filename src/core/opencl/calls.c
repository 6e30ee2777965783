#include "core/opencl/calls.h"

#include "base/str.h"

#include <string.h>

static const struct {
    const char *name, *meaning;
} purposes[PURPOSE_COUNT] = {
    [PURPOSE_RUN] = {"run", ""},
    [PURPOSE_ROUNDS] =
        {"rounds",
         "The loop goes on in the same way. Only the first two launches of a step are listed."},
    [PURPOSE_LATER] =
        {"later", "A host program ends with this. clexplore keeps the object for the next run."},
    [PURPOSE_SIGNATURES] = {"signatures",
                            "Asks for the kernels' arguments and types, for the Launch pane."},
    [PURPOSE_BOUNDS] = {"bounds", "Part of the extra passes that look for out-of-bounds accesses."},
    [PURPOSE_TIMES] = {"times", "Reads the device's clock, or repeats the launch to time it."},
    [PURPOSE_GROUPS] = {"groups",
                        "Runs work-groups one by one, to see which elements each writes."},
};

/* The first row whose function matches, and whose `having` occurs in the arguments. */
/* clang-format off */
static const struct {
    const char *function, *having, *meaning;
} meanings[] = {
    {"clGetPlatformIDs", "", "Lists the installed drivers. OpenCL calls each one a platform."},
    {"clGetDeviceIDs", "", "Lists one platform's devices: its CPUs, GPUs and accelerators."},
    {"clCreateContext", "", "Makes the context, which owns the device's buffers, programs and queues."},
    {"clCreateCommandQueue", "", "Makes the queue. Commands put into it run on the device, in order."},
    {"clCreateProgramWithSource", "", "Gives the kernel's source to the driver. Nothing is compiled yet."},
    {"clBuildProgram", "", "Compiles the source for this device. If that fails, the build log says why."},
    {"clCreateKernelsInProgram", "", "Makes a kernel object for each __kernel function. clCreateKernel makes one, by name."},
    {"clCreateBuffer", "USE_HOST_PTR", "Makes a buffer that uses the host's array. A CPU works in it directly; a GPU may copy it."},
    {"clCreateBuffer", "COPY_HOST_PTR", "Makes a buffer and fills it from the host's array, so no write is needed."},
    {"clCreateBuffer", "ALLOC_HOST_PTR", "Makes a buffer in memory that the host can map cheaply."},
    {"clCreateBuffer", "", "Reserves memory for the device. It is still uninitialized."},
    {"clCreateImage", "", "Makes an image: memory with a pixel format, which kernels read and write by coordinates."},
    {"clCreateSampler", "", "Says how an image is read between its pixels and beyond its edges."},
    {"clEnqueueWrite", "CL_FALSE", "Queues a copy to the device and returns at once. The array must not change until it is done."},
    {"clEnqueueWrite", "", "Copies the host's array to the device. CL_TRUE makes the call wait for that."},
    {"clEnqueueRead", "CL_FALSE", "Queues a copy to the host and returns at once. The array is not ready until it is done."},
    {"clEnqueueRead", "", "Copies the result back to the host. CL_TRUE makes the call wait for that."},
    {"clEnqueueMap", "CL_MAP_WRITE", "Gives the host a pointer into the buffer. The host then fills it with memcpy."},
    {"clEnqueueMap", "", "Gives the host a pointer into the buffer. The host then reads the result there."},
    {"clEnqueueUnmapMemObject", "", "Gives the pointer back. Only then may a kernel use the buffer again."},
    {"clSetKernelArg", "NULL", "Reserves this many bytes of __local memory for each work-group. It has no contents to pass."},
    {"clSetKernelArg", "cl_mem", "Gives one argument its buffer. The handle is passed, not the data."},
    {"clSetKernelArg", "", "Gives one argument its value, which is copied now."},
    {"clEnqueueNDRangeKernel", "", "Queues the kernel for every work-item of the range, and returns before they have run."},
    {"clWaitForEvents", "", "Waits until the command before it is done. This is where the host spends that time."},
    {"clReleaseMemObject", "", "Frees the buffer's memory."},
    {"clReleaseSampler", "", "Frees the sampler."},
};
/* clang-format on */

bool call_is_ours(const struct call *call)
{
    return call->purpose > PURPOSE_LATER;
}

bool call_is_folded(const struct call *call)
{
    return call_is_ours(call) || call->purpose == PURPOSE_ROUNDS;
}

const char *purpose_name(enum purpose purpose)
{
    return purposes[purpose].name;
}

const char *call_text(struct pool *pool, const struct call *call)
{
    if (call->purpose == PURPOSE_ROUNDS)
        return pool_format(pool, "%s ×%zu, in the later rounds", call->function, call->repeats);
    if (call_is_ours(call))
        return pool_format(pool, "%s ×%zu, for the %s", call->function, call->repeats,
                           purpose_name(call->purpose));
    return pool_format(pool, "%s%s%s(%s)", call->makes ? call->makes : "", call->makes ? " = " : "",
                       call->function, call->arguments);
}

const char *call_meaning(const struct call *call)
{
    for (size_t i = 0; call->purpose == PURPOSE_RUN && i < COUNT_OF(meanings); i++) {
        if (str_starts(call->function, meanings[i].function) &&
            strstr(call->arguments, meanings[i].having))
            return meanings[i].meaning;
    }
    return purposes[call->purpose].meaning;
}

void calls_add(struct calls *calls, struct call call)
{
    for (size_t i = calls->count; call_is_folded(&call) && i-- > 0;) {
        struct call *known = &calls->items[i];
        if (call.purpose == PURPOSE_ROUNDS && known->purpose == PURPOSE_RUN)
            break; /* they keep their place among the host's calls */
        if (known->purpose == call.purpose && str_equal(known->function, call.function)) {
            known->status = known->status ? known->status : call.status;
            known->ns += call.ns;
            known->repeats += call.repeats;
            return;
        }
    }
    call.function = pool_text(&calls->pool, call.function);
    call.arguments = pool_text(&calls->pool, call.arguments);
    call.makes = pool_text_or_null(&calls->pool, call.makes);
    *POOL_APPEND(&calls->pool, calls->items, calls->count) = call;
}

void calls_free(struct calls *calls)
{
    pool_free(&calls->pool);
    *calls = (struct calls){0};
}

struct calls calls_in_order(const struct calls *build, const struct calls *run)
{
    static const struct {
        const char *creation, *release, *object;
    } kept[] = {{"clCreateKernelsInProgram", "clReleaseKernel", "kernel"},
                {"clCreateProgramWithSource", "clReleaseProgram", "program"},
                {"clCreateCommandQueue", "clReleaseCommandQueue", "queue"},
                {"clCreateContext", "clReleaseContext", "context"}};
    struct calls all = {0};
    for (enum purpose purpose = 0; purpose < PURPOSE_COUNT; purpose++) {
        for (size_t i = 0; i < build->count + run->count; i++) {
            const struct call *call =
                i < build->count ? &build->items[i] : &run->items[i - build->count];
            if ((call->purpose == PURPOSE_ROUNDS ? PURPOSE_RUN : call->purpose) == purpose)
                calls_add(&all, *call);
        }
        for (size_t k = 0; purpose == PURPOSE_LATER && k < COUNT_OF(kept); k++) {
            for (size_t i = 0; i < build->count; i++) {
                const struct call *call = &build->items[i];
                if (call->purpose == PURPOSE_RUN && !call->status &&
                    str_equal(call->function, kept[k].creation))
                    calls_add(&all, (struct call){kept[k].release, kept[k].object, PURPOSE_LATER});
            }
        }
    }
    return all;
}
