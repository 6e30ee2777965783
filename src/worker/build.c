#include "worker/worker_state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_int note_status(struct worker_state *shop, cl_int status, const char *call)
{
    shop->program.status = status;
    shop->program.failed_call = status == CL_SUCCESS ? "" : call;
    return status;
}

static void release_program(struct worker_state *shop)
{
    for (size_t i = 0; i < shop->program.kernel_count; i++)
        clReleaseKernel(shop->kernels[i]);
    if (shop->partial)
        clReleaseKernel(shop->partial);
    shop->partial = NULL;
    if (shop->built)
        clReleaseProgram(shop->built);
    shop->built = NULL;
    shop->kernels = NULL;
    program_free(&shop->program);
}

cl_int build_context(struct worker_state *shop, size_t index)
{
    struct device *device = query_device(shop, index);
    if (device && device == shop->device)
        return CL_SUCCESS;
    release_program(shop);
    if (shop->queue)
        clReleaseCommandQueue(shop->queue);
    if (shop->context)
        clReleaseContext(shop->context);
    shop->queue = NULL;
    shop->context = NULL;
    shop->device = NULL;
    shop->probed.key = 0;
    if (!device)
        return note_status(shop, CL_DEVICE_NOT_FOUND, "clGetDeviceIDs");

    worker_state_report(shop, PHASE_CONTEXT, 0, -1);
    cl_int status;
    shop->id = shop->ids[index];
    shop->call_log.calls = &shop->setup;
    CREATE(shop, shop->context, status, clCreateContext, (NULL, 1, &shop->id, NULL, NULL, &status),
           "NULL, 1, &device, NULL, NULL, &status");
    if (note_status(shop, status, "clCreateContext") != CL_SUCCESS)
        return status;
    CREATE(shop, shop->queue, status, clCreateCommandQueue,
           (shop->context, shop->id, CL_QUEUE_PROFILING_ENABLE, &status),
           "context, device, CL_QUEUE_PROFILING_ENABLE, &status");
    shop->call_log.calls = NULL;
    if (note_status(shop, status, "clCreateCommandQueue") == CL_SUCCESS)
        shop->device = device;
    return status;
}

cl_kernel build_helper(struct worker_state *shop, const char *text, const char *options,
                       const char *name)
{
    cl_program program = clCreateProgramWithSource(shop->context, 1, &text, NULL, NULL);
    if (!program)
        return NULL;
    cl_kernel kernel =
        OWN_CALL(shop, clBuildProgram, (program, 1, &shop->id, options, NULL, NULL)) == CL_SUCCESS
            ? clCreateKernel(program, name, NULL)
            : NULL;
    clReleaseProgram(program);
    return kernel;
}

bool build_ask(struct worker_state *shop, cl_kernel helper, uint64_t *answers, size_t count)
{
    const size_t one = 1;
    cl_mem out =
        clCreateBuffer(shop->context, CL_MEM_WRITE_ONLY, count * sizeof *answers, NULL, NULL);
    bool answered =
        out && clSetKernelArg(helper, 0, sizeof(cl_mem), &out) == CL_SUCCESS &&
        OWN_CALL(shop, clEnqueueNDRangeKernel,
                 (shop->queue, helper, 1, NULL, &one, &one, 0, NULL, NULL)) == CL_SUCCESS &&
        clEnqueueReadBuffer(shop->queue, out, CL_TRUE, 0, count * sizeof *answers, answers, 0, NULL,
                            NULL) == CL_SUCCESS;
    if (out)
        clReleaseMemObject(out);
    return answered;
}

static void read_log(struct worker_state *shop)
{
    const size_t limit = MEBIBYTE;
    size_t size = 0;
    if (clGetProgramBuildInfo(shop->built, shop->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) !=
        CL_SUCCESS)
        return;
    char *log = pool_alloc(&shop->program.pool, size + 1, 1);
    clGetProgramBuildInfo(shop->built, shop->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    shop->program.log = size > limit
                            ? pool_format(&shop->program.pool, "%.*s\n[the log is cut after %s]\n",
                                          (int)limit, log, units_bytes(limit).text)
                            : log;
}

static unsigned line_of(const struct outline *outline, const struct kernel *kernel)
{
    const struct function *function = outline_function(outline, kernel->name);
    return function ? function->line : UINT32_MAX;
}

static void read_kernels(struct worker_state *shop, const struct outline *outline)
{
    struct program *program = &shop->program;
    cl_uint count = 0;
    /* PoCL and rusticl call a program without kernels an error. */
    if (clCreateKernelsInProgram(shop->built, 0, NULL, &count) != CL_SUCCESS || count == 0)
        return;
    shop->kernels = pool_alloc(&program->pool, count, sizeof(cl_kernel));
    program->kernels = pool_alloc(&program->pool, count, sizeof *program->kernels);
    if (note_status(shop,
                    CALL(shop, clCreateKernelsInProgram, (shop->built, count, shop->kernels, NULL),
                         "program, %u, kernels, NULL", count),
                    "clCreateKernelsInProgram") != CL_SUCCESS)
        return;
    call_log_turn_to(&shop->call_log, PURPOSE_SIGNATURES);
    for (; program->kernel_count < count; program->kernel_count++) {
        size_t at = program->kernel_count;
        cl_kernel handle = shop->kernels[at];
        struct kernel kernel = signature_read(shop, handle, outline);
        for (; at > 0 && line_of(outline, &program->kernels[at - 1]) > line_of(outline, &kernel);
             at--) {
            program->kernels[at] = program->kernels[at - 1];
            shop->kernels[at] = shop->kernels[at - 1];
        }
        program->kernels[at] = kernel;
        shop->kernels[at] = handle;
    }
}

static bool compile(struct worker_state *shop, const struct build_request *request)
{
    const char *text = request->text;
    cl_int status;
    int64_t start = clock_now();
    CREATE(shop, shop->built, status, clCreateProgramWithSource,
           (shop->context, 1, &text, NULL, &status), "context, 1, &source, NULL, &status");
    if (note_status(shop, status, "clCreateProgramWithSource") != CL_SUCCESS)
        return false;
    note_status(shop,
                CALL(shop, clBuildProgram,
                     (shop->built, 1, &shop->id, request->options, NULL, NULL),
                     "program, 1, &device, \"%s\", NULL, NULL", request->options),
                "clBuildProgram");
    shop->program.build_ns = (uint64_t)(clock_now() - start);
    read_log(shop);
    return shop->program.status == CL_SUCCESS;
}

void build_program(struct worker_state *shop, const struct build_request *request)
{
    release_program(shop);
    cl_int status = build_context(shop, request->device);
    for (size_t i = 0; i < shop->setup.count; i++)
        calls_add(&shop->program.calls, shop->setup.items[i]);
    if (status != CL_SUCCESS)
        return;
    shop->call_log.calls = &shop->program.calls;
    worker_state_report(shop, PHASE_BUILD, 0, -1);
    struct build_request own = *request;
    struct outline outline = outline_scan(own.text, device_macros(shop->device));
    own.text = padding_add(&shop->program.pool, shop->device, own.text, &outline);
    /* An -I with a blank in its path fails on PoCL even in quotes. */
    bool searches_folder = strstr(request->text, "include") && chdir(request->folder) == 0;
    own.options =
        pool_format(&shop->program.pool, "-cl-kernel-arg-info%s%s%s",
                    searches_folder ? " -I ." : "", *request->options ? " " : "", request->options);

    shop->source = (struct build_request){.text = pool_text(&shop->program.pool, own.text),
                                          .options = own.options};
    if (compile(shop, &own)) {
        read_kernels(shop, &outline);
        probe_types(shop, &own, &outline);
    }
    outline_free(&outline);
}
