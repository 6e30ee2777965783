#include "worker/call_log.h"

#include "base/units.h"

void recorder_begin(struct recorder *recorder)
{
    recorder->began = clock_now();
}

cl_int recorder_end(struct recorder *recorder, const char *function, cl_int status,
                    const char *format, ...)
{
    struct call call = {
        function, "", recorder->purpose, status, (uint64_t)(clock_now() - recorder->began), 1};
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    if (!call_is_ours(&call))
        call.arguments = pool_vformat(&scratch, format, arguments);
    va_end(arguments);
    call.makes = call_is_ours(&call) ? NULL : recorder->makes;
    recorder->makes = NULL;
    if (recorder->calls)
        calls_add(recorder->calls, call);
    pool_free(&scratch);
    return status;
}

enum purpose recorder_turn_to(struct recorder *recorder, enum purpose purpose)
{
    enum purpose before = recorder->purpose;
    recorder->purpose = purpose;
    return before;
}
