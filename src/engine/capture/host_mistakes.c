#include "engine/capture/host_mistakes.h"

#include "base/file.h"
#include "core/opencl/clerror.h"
#include "engine/capture/doubles.h"

#include <CL/cl.h>
#include <inttypes.h>

enum { MOST_KINDS = 20 };

static const char *argument_text(struct pool *pool, const struct kernel *kernel, uint64_t index)
{
    if (!kernel || index >= kernel->argument_count)
        return pool_format(pool, "argument %" PRIu64, index);
    const struct argument *argument = &kernel->arguments[index];
    bool is_pointer = argument_takes_buffer(argument->kind) && !argument_is_image(argument->kind);
    return pool_format(pool, "argument %" PRIu64 " (%s %s%s)", index, argument->declared,
                       is_pointer ? "*" : "", argument->name);
}

static size_t needed_size(const struct argument *argument)
{
    return argument->kind == ARGUMENT_VALUE ? argument->type.size : sizeof(cl_mem);
}

static void report_size(struct findings *findings, const struct kernel *kernel, uint64_t index,
                        uint64_t size)
{
    const struct argument *argument = &kernel->arguments[index];
    findings_add(findings, "launch-host-argument-size", SEVERITY_ERROR, NOWHERE,
                 "%s of '%s' takes %zu bytes, but the program gave clSetKernelArg %" PRIu64,
                 argument_text(&findings->pool, kernel, index), kernel_shown_name(kernel->name),
                 needed_size(argument), size);
    findings_last(findings)->call = "clSetKernelArg";
    if (argument->kind != ARGUMENT_VALUE)
        findings_fix(findings,
                     "pass the size and the address of its handle, as in sizeof(cl_mem), &buffer");
    else if (argument->type.is_struct)
        findings_fix(findings, "give the host's struct the same fields and the same padding; use "
                               "types such as cl_float4 in it");
    else
        findings_fix(findings,
                     "pass a cl_%s; in Python, a NumPy value of that type, such as "
                     "np.float32(x) for a float",
                     argument->type.name);
}

static struct label sizes_text(const uint64_t *sizes, uint64_t rank)
{
    struct label text = label_format("%" PRIu64, sizes[0]);
    for (uint64_t axis = 1; axis < MIN(rank, 3); axis++)
        text = label_format("%s×%" PRIu64, text.text, sizes[axis]);
    return text;
}

static const char *local_size_cause(struct pool *pool, const struct host_call *call,
                                    const struct kernel *kernel, const char **fix)
{
    const uint64_t *global = call->logged.detail.launch.global;
    const uint64_t *local = call->logged.detail.launch.local;
    uint64_t rank = MIN(host_call_argument(call, "rank"), 3);
    struct label given = sizes_text(local, rank);
    uint64_t items = 1;
    bool divides = true;
    bool is_required = true;
    for (size_t axis = 0; axis < rank; axis++) {
        items *= local[axis];
        divides &= !local[axis] || global[axis] % local[axis] == 0;
        is_required &=
            !kernel || !kernel->required_group[0] || local[axis] == kernel->required_group[axis];
    }
    if (!is_required)
        return pool_format(pool, "the kernel requires the local size %zu×%zu×%zu, and got %s",
                           kernel->required_group[0], kernel->required_group[1],
                           kernel->required_group[2], items ? given.text : "none");
    if (!divides) {
        *fix = "round the global size up, and let the kernel return for the extra work-items";
        return pool_format(pool, "the local size %s does not divide the global size %s", given.text,
                           sizes_text(global, rank).text);
    }
    return kernel && items > kernel->group_limit
               ? pool_format(pool,
                             "the local size %s is above the kernel's limit of %zu work-items",
                             given.text, kernel->group_limit)
               : NULL;
}

static const char *first_error_line(struct pool *pool, const char *log)
{
    struct strings lines = strings_split(pool, log, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!str_contains_nocase(line, "error"))
            continue;
        /* The file's name is one that the driver made up: x.cl, or NVIDIA's <kernel>. */
        const char *place = strstr(line, ".cl:") ? strstr(line, ".cl:") : strstr(line, "el>:");
        return pool_format(pool, "the compiler says: %s%.300s", place ? "line " : "",
                           place ? place + strlen(".cl:") : line);
    }
    return NULL;
}

/* What the call's own arguments tell about its failure; or NULL. */
static const char *exact_cause(struct pool *pool, const struct host_call *call,
                               const struct kernel *kernel, const char **fix)
{
    const struct logged_call *logged = &call->logged;
    uint64_t size = host_call_argument(call, "size");
    uint64_t offset = host_call_argument(call, "offset");
    bool is_launch = logged->function == FUNCTION_clEnqueueNDRangeKernel;
    bool is_transfer = logged->function == FUNCTION_clEnqueueReadBuffer ||
                       logged->function == FUNCTION_clEnqueueWriteBuffer;
    if (call->build_log)
        return first_error_line(pool, call->build_log);
    if (is_launch && logged->status == CL_INVALID_WORK_GROUP_SIZE)
        return local_size_cause(pool, call, kernel, fix);
    if (is_launch && logged->status == CL_INVALID_KERNEL_ARGS && logged->detail.launch.unset)
        return pool_format(pool, "%s is not set",
                           argument_text(pool, kernel, logged->detail.launch.unset - 1));
    if (logged->status == CL_INVALID_ARG_INDEX && kernel)
        return pool_format(pool, "the kernel has %zu argument%s, and they count from 0",
                           kernel->argument_count, plural(kernel->argument_count));
    if (logged->status == CL_INVALID_KERNEL_NAME)
        return pool_format(pool, "the program has no kernel named '%s'", logged->detail.text);
    if (logged->status == CL_INVALID_BUILD_OPTIONS)
        return pool_format(pool, "the compiler does not accept the options '%s'",
                           logged->detail.text);
    if (logged->status == CL_INVALID_BUFFER_SIZE && logged->function == FUNCTION_clCreateBuffer)
        return size ? pool_format(pool, "%s is more than the device's largest buffer",
                                  units_bytes(size).text)
                    : "a buffer cannot have 0 bytes";
    if (is_transfer && logged->detail.buffer_size && offset + size > logged->detail.buffer_size)
        return pool_format(pool,
                           "it moves %" PRIu64 " bytes from byte %" PRIu64
                           " on, but the buffer has %" PRIu64,
                           size, offset, logged->detail.buffer_size);
    if (logged->status == CL_PROFILING_INFO_NOT_AVAILABLE)
        *fix = "create the queue with CL_QUEUE_PROFILING_ENABLE, and wait for the event first";
    return NULL;
}

static void report_call(const struct host_call *call, size_t times, const struct kernel *kernel,
                        struct findings *findings)
{
    struct pool *pool = &findings->pool;
    int32_t status = call->logged.status;
    uint64_t index = host_call_argument(call, "index");
    uint64_t size = host_call_argument(call, "size");
    if (status == CL_INVALID_ARG_SIZE && kernel && index < kernel->argument_count &&
        kernel->arguments[index].kind != ARGUMENT_LOCAL &&
        size != needed_size(&kernel->arguments[index])) {
        report_size(findings, kernel, index, size);
        return;
    }
    const char *subject = "";
    if (call->kernel && call->logged.function == FUNCTION_clSetKernelArg)
        subject = pool_format(pool, " for %s of '%s'", argument_text(pool, kernel, index),
                              call->kernel->name);
    else if (call->kernel)
        subject = pool_format(pool, " for '%s'", call->kernel->name);
    const char *fix = status == CL_DEVICE_NOT_FOUND ? "`clexplore list` shows the devices" : NULL;
    const char *cause = exact_cause(pool, call, kernel, &fix);
    findings_add(findings, "launch-host-call-failed", SEVERITY_ERROR, NOWHERE,
                 "%s failed%s%s: %s (%s)", call->function,
                 times > 1 ? label_format(" %s times", units_count(times).text).text : "", subject,
                 cause ? cause : clerror_explanation(status), clerror_name(status).text);
    findings_last(findings)->call = call->function;
    findings_suggest(findings, fix);
}

/* Programs find out what there is by asking, so a failed question is no mistake. Nor is a binary
 * that is refused, a search for devices that ends well, or releasing NULL, as one frees NULL. */
static bool is_mistake(const struct host_call *call, bool has_context)
{
    enum watched_function function = call->logged.function;
    if (!call->logged.status || function == FUNCTION_clCreateProgramWithBinary ||
        (str_starts(call->function, "clRelease") && !call->logged.arguments[0]))
        return false;
    if (function == FUNCTION_clGetDeviceIDs || function == FUNCTION_clGetPlatformIDs ||
        function == FUNCTION_clCreateContextFromType)
        return !has_context;
    return function == FUNCTION_clGetEventProfilingInfo || !str_starts(call->function, "clGet");
}

static bool is_same_failure(const struct host_call *a, const struct host_call *b)
{
    return a->function == b->function && a->logged.status == b->logged.status &&
           a->kernel == b->kernel &&
           (a->logged.function != FUNCTION_clSetKernelArg ||
            a->logged.arguments[1] == b->logged.arguments[1]);
}

bool host_mistakes_need_signature(const struct host_call *call)
{
    return call->kernel && call->logged.status;
}

void host_mistakes_in_calls(const struct host_run *run,
                            const struct kernel *(*signature)(void *context,
                                                              const struct host_kernel *kernel),
                            void *context, struct findings *findings)
{
    const struct host_log *log = &run->log;
    bool has_context = false;
    for (size_t i = 0; i < log->call_count; i++)
        has_context |=
            str_starts(log->calls[i].function, "clCreateContext") && log->calls[i].logged.made;
    const struct host_call *kinds[MOST_KINDS];
    size_t times[MOST_KINDS] = {0};
    size_t count = 0;
    size_t others = 0;
    for (size_t i = 0; i < log->call_count; i++) {
        const struct host_call *call = &log->calls[i];
        /* A program that only lists the devices makes no context either, but it ends well. */
        if (!is_mistake(call, has_context || host_run_has_succeeded(run)))
            continue;
        size_t kind = 0;
        while (kind < count && !is_same_failure(kinds[kind], call))
            kind++;
        if (kind == count && count < MOST_KINDS)
            kinds[count++] = call;
        ++*(kind < count ? &times[kind] : &others);
    }
    for (size_t i = 0; i < count; i++)
        report_call(kinds[i], times[i],
                    signature && kinds[i]->kernel ? signature(context, kinds[i]->kernel) : NULL,
                    findings);
    if (others)
        findings_add(findings, "launch-host-more-failures", SEVERITY_NOTE, NOWHERE,
                     "%zu more call%s failed in other ways", others, plural(others));
}

static void look_for_doubles(const char *path, const struct kernel *kernel, size_t index,
                             struct findings *findings)
{
    const struct type *type = &kernel->arguments[index].type;
    struct file_view view;
    if (!type->component_count || type->is_struct || type->components[0].scalar != SCALAR_FLOAT ||
        file_view_open(path, &view))
        return;
    size_t at;
    if (doubles_seem_to_fill(view.bytes, view.length, &at)) {
        const char *bytes = (const char *)view.bytes + at * sizeof(double);
        findings_add(
            findings, "launch-host-doubles-as-floats", SEVERITY_WARNING,
            (struct place){.buffer = kernel->arguments[index].name},
            "%s of '%s' seems to hold doubles: the double %s is read as the floats %s and %s",
            argument_text(&findings->pool, kernel, index), kernel_shown_name(kernel->name),
            scalar_text(SCALAR_DOUBLE, scalar_load(SCALAR_DOUBLE, bytes)).text,
            scalar_text(SCALAR_FLOAT, scalar_load(SCALAR_FLOAT, bytes)).text,
            scalar_text(SCALAR_FLOAT, scalar_load(SCALAR_FLOAT, bytes + sizeof(float))).text);
        findings_fix(findings,
                     "give the host's array the type float; in NumPy, use .astype(np.float32)");
    }
    file_view_close(&view);
}

void host_mistakes_in_launch(const struct host_log *log, const struct host_launch *launch,
                             const struct kernel *kernel, struct findings *findings)
{
    struct findings found = {0};
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        const struct host_argument *given = &launch->arguments[i];
        bool is_memory = given->kind == LOGGED_MEMORY;
        if (argument->kind == ARGUMENT_VALUE && given->kind != LOGGED_UNSET &&
            given->size != needed_size(argument)) {
            report_size(&found, kernel, i, given->size);
        } else if (is_memory && given->memory.is_released) {
            findings_add(&found, "launch-host-buffer-released", SEVERITY_ERROR, NOWHERE,
                         "the buffer in %s of '%s' was released before the launch",
                         argument_text(&found.pool, kernel, i), kernel_shown_name(kernel->name));
            findings_fix(&found,
                         "keep it until the launch is enqueued; in Python, keep it in a variable");
        } else if (is_memory && given->memory.is_from_host && launch->logged.has_before &&
                   !argument_is_image(argument->kind) &&
                   !(given->memory.flags & CL_MEM_WRITE_ONLY)) {
            look_for_doubles(host_log_data(&found.pool, log, launch, i, false), kernel, i, &found);
        }
    }
    findings_merge(findings, &found);
    findings_free(&found);
}
