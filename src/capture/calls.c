/* One hook for each watched function. It logs the call, and leaves the work to the function that
 * another file has installed, or else to the driver. */
#include "capture/layer.h"

_Thread_local bool calls_are_ours;
_Thread_local const void *calls_caller;

/* In a long loop no call is logged, and the hooks are quicker with that code out of their way. */
#define RARE __attribute__((cold))

static cl_icd_dispatch inner;

static void *pointer(uint64_t argument)
{
    return (void *)(uintptr_t)argument; // NOLINT(performance-no-int-to-ptr)
}

static bool is_launch(enum watched_function function)
{
    return function == FUNCTION_clEnqueueNDRangeKernel || function == FUNCTION_clEnqueueTask;
}

static void describe_launch(struct logged_call *call, const struct kernel_facts *kernel)
{
    const size_t *global = pointer(call->arguments[4]);
    const size_t *local = pointer(call->arguments[5]);
    for (size_t i = 0; call->arguments[2] <= 3 && i < call->arguments[2]; i++) {
        call->detail.launch.global[i] = global ? global[i] : 0;
        call->detail.launch.local[i] = local ? local[i] : 0;
    }
    for (cl_uint i = kernel->count; i > 0; i--) {
        if (!kernel->arguments[i - 1].size)
            call->detail.launch.unset = i;
    }
}

static struct logged_call *begin(struct logged_call *call, enum watched_function function,
                                 const uint64_t *arguments)
{
    static _Thread_local uint32_t thread;
    static _Atomic uint32_t threads;
    thread = thread ? thread : ++threads;
    *call = (struct logged_call){function, .process = log_process, .thread = thread};
    memcpy(call->arguments, arguments, sizeof call->arguments);
    call->caller = (uintptr_t)calls_caller;
    calls_caller = NULL;
    bool launches = is_launch(function);
    const struct object *kernel = launches || function == FUNCTION_clSetKernelArg
                                      ? object_find(pointer(arguments[launches]), OBJECT_KERNEL)
                                      : NULL;
    call->kernel = kernel ? kernel->kernel.entry : 0;
    if (kernel && function == FUNCTION_clEnqueueNDRangeKernel)
        describe_launch(call, &kernel->kernel);
    call->began = log_clock();
    return call;
}

RARE static struct logged_call *begin_usual(enum watched_function function,
                                            const uint64_t *arguments)
{
    uint64_t index = calls_are_ours ? LOG_CALLS : shared_log->call_count++;
    return index < LOG_CALLS ? begin(&shared_log->calls[index], function, arguments) : NULL;
}

RARE static struct logged_call *begin_failed(enum watched_function function,
                                             const uint64_t *arguments)
{
    uint64_t index = calls_are_ours ? LOG_FAILURES : shared_log->failure_count++;
    return index < LOG_FAILURES ? begin(&shared_log->calls[LOG_CALLS + index], function, arguments)
                                : NULL;
}

static void copy_text(struct logged_call *call, size_t argument)
{
    const char *text = pointer(call->arguments[argument]);
    if (text)
        memcpy(call->detail.text, text, strnlen(text, sizeof call->detail.text - 1));
}

/* The answer's own size is asked for, since the program may have stated more room than it has. */
static void copy_answer(struct logged_call *call)
{
    const uint64_t *arguments = call->arguments;
    cl_uint what = (cl_uint)arguments[1];
    size_t size = sizeof(cl_ulong);
    if (call->status != CL_SUCCESS || !arguments[3])
        return;
    if (call->function == FUNCTION_clGetPlatformInfo)
        next.clGetPlatformInfo(pointer(arguments[0]), what, 0, NULL, &size);
    else if (call->function == FUNCTION_clGetDeviceInfo)
        next.clGetDeviceInfo(pointer(arguments[0]), what, 0, NULL, &size);
    else if (call->function == FUNCTION_clGetEventInfo)
        size = sizeof(cl_int);
    size = size < arguments[2] ? size : arguments[2];
    memcpy(call->detail.value, pointer(arguments[3]),
           size < sizeof call->detail ? size : sizeof call->detail);
}

static void note_events(struct logged_call *call, WAITS)
{
    for (cl_uint i = 0; wait_list && i < wait_count && i < LOG_CALL_WAITS; i++)
        call->waits[i] = (uintptr_t)wait_list[i];
    call->event = event ? (uintptr_t)*event : 0;
}

RARE static void end(struct logged_call *call, cl_int status, void *made)
{
    const uint64_t *arguments = call->arguments;
    const struct object *buffer;
    call->ns = log_clock() - call->began;
    call->status = status;
    call->made = (uintptr_t)made;
    call->has_returned = 1;
    switch (call->function) {
    case FUNCTION_clSetKernelArg:
        if (status == CL_SUCCESS && arguments[3])
            memcpy(call->detail.value, pointer(arguments[3]),
                   arguments[2] < sizeof call->detail ? arguments[2] : sizeof call->detail);
        break;
    case FUNCTION_clGetPlatformInfo:
    case FUNCTION_clGetDeviceInfo:
    case FUNCTION_clGetEventInfo:
    case FUNCTION_clGetEventProfilingInfo:
        copy_answer(call);
        break;
    case FUNCTION_clWaitForEvents:
        if (status == CL_SUCCESS)
            note_events(call, (cl_uint)arguments[0], pointer(arguments[1]), NULL);
        break;
    case FUNCTION_clCreateSubBuffer:
        if (made)
            memcpy(call->detail.value, pointer(arguments[3]), sizeof(cl_buffer_region));
        break;
    case FUNCTION_clCreateCommandQueueWithProperties:
        for (const cl_queue_properties *it = pointer(arguments[2]); made && it && *it; it += 2) {
            if (*it == CL_QUEUE_PROPERTIES)
                memcpy(call->detail.value, it + 1, sizeof *it);
        }
        break;
    case FUNCTION_clCreateKernel:
        copy_text(call, 1);
        break;
    case FUNCTION_clGetProgramBuildInfo:
        if (status == CL_SUCCESS && arguments[2] == CL_PROGRAM_BUILD_LOG && arguments[3])
            copy_text(call, 4);
        break;
    case FUNCTION_clBuildProgram:
    case FUNCTION_clCompileProgram:
    case FUNCTION_clLinkProgram:
        copy_text(call, 3);
        if (status != CL_SUCCESS)
            program_save_log(made ? made : pointer(arguments[0]),
                             (size_t)(call - shared_log->calls));
        break;
    case FUNCTION_clEnqueueReadBuffer:
    case FUNCTION_clEnqueueWriteBuffer:
        buffer = object_find(pointer(arguments[1]), OBJECT_MEMORY);
        call->detail.buffer_size = buffer ? buffer->memory.size : 0;
        break;
    default:
        break;
    }
}

static bool writes_host_data(enum watched_function function)
{
    return function == FUNCTION_clEnqueueWriteBuffer ||
           function == FUNCTION_clEnqueueWriteBufferRect ||
           function == FUNCTION_clEnqueueUnmapMemObject;
}

static void note_host_data(uint64_t buffer)
{
    struct object *object = object_find(pointer(buffer), OBJECT_MEMORY);
    if (object)
        object->memory.is_from_host = 1;
}

static void note_nothing(const void *made)
{
    (void)made;
}

// clang-format off
#define NUMBERS_OF(a, b, c, d, e, f, g, h, i, j, k, l, m, n, ...) \
    {(uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d), (uintptr_t)(e), \
     (uintptr_t)(f), (uintptr_t)(g), (uintptr_t)(h), (uintptr_t)(i), (uintptr_t)(j), \
     (uintptr_t)(k), (uintptr_t)(l), (uintptr_t)(m), (uintptr_t)(n)}
#define NUMBERS(...) \
    (const uint64_t[LOG_CALL_ARGUMENTS])NUMBERS_OF(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)

#define BEGIN(name, arguments) \
    struct logged_call *call = shared_log->call_count < shared_log->call_limit \
                                   ? begin_usual(FUNCTION_##name, NUMBERS arguments) : NULL
#define END(name, arguments, code, made) \
    if (!call && (code) != CL_SUCCESS) \
        call = begin_failed(FUNCTION_##name, NUMBERS arguments); \
    if (call) \
        end(call, code, made)

#define OWN_STATUS \
    cl_int own_status = CL_SUCCESS; \
    status = status ? status : &own_status
#define EXTEND_WAITS \
    const cl_uint own_count = wait_count; \
    struct longer_waits waits = snapshots_extend(queue, wait_count, wait_list); \
    wait_count = waits.list ? waits.count : wait_count; \
    wait_list = waits.list ? waits.list : wait_list
#define END_WAITS(code) \
    if (call && (code) == CL_SUCCESS) \
        note_events(call, own_count, wait_list, event); \
    if (waits.list) \
        snapshots_release(&waits)

#define IN_ORDER(type, name, arguments) \
    pthread_rwlock_t *order = \
        is_launch(FUNCTION_##name) ? NULL : twin_hold_off(object_find(queue, OBJECT_QUEUE)); \
    type result = inner.name arguments; \
    wait_count = own_count; \
    if (order) \
        pthread_rwlock_unlock(order); \
    if (!is_launch(FUNCTION_##name)) \
        timers_read(TIMERS_OLDEST)

#define BODY_CALL(type, name, arguments) \
    cl_int result = inner.name arguments; \
    END(name, arguments, result, NULL)
#define BODY_MAKE(type, name, arguments) \
    OWN_STATUS; \
    type result = inner.name arguments; \
    _Generic(result, cl_mem: arguments_note_memory, cl_sampler: arguments_note_sampler, \
             default: note_nothing)(result); \
    END(name, arguments, *status, result)
#define BODY_ENQUEUE(type, name, arguments) \
    EXTEND_WAITS; \
    IN_ORDER(type, name, arguments); \
    if (writes_host_data(FUNCTION_##name)) \
        note_host_data((NUMBERS arguments)[1]); \
    END(name, arguments, result, NULL); \
    END_WAITS(result)
#define BODY_MAP(type, name, arguments) \
    OWN_STATUS; \
    EXTEND_WAITS; \
    IN_ORDER(type, name, arguments); \
    END(name, arguments, *status, result); \
    END_WAITS(*status)

#define HOOK(form, type, name, parameters, arguments) \
    static type CL_API_CALL hook_##name parameters \
    { \
        BEGIN(name, arguments); \
        BODY_##form(type, name, arguments); \
        return result; \
    }
// clang-format on

WATCHED_FUNCTIONS(HOOK)

void calls_install(cl_icd_dispatch *table)
{
    inner = *table = next;
    objects_install(&inner);
    devices_install(&inner);
    queues_install(&inner);
    programs_install(&inner);
    arguments_install(&inner);
    launches_install(&inner);
    snapshots_install(&inner);
    twins_install(&inner);
    timers_install();
#define INSTALL(form, type, name, parameters, arguments) table->name = hook_##name;
    WATCHED_FUNCTIONS(INSTALL)
}
