#include "worker/call_log.h"

cl_int call_log_end(struct call_log *call_log, const char *function, cl_int status,
                    const char *format, ...)
{
    struct call call = {function,
                        "",
                        call_log->purpose,
                        status,
                        (uint64_t)(call_log_clock(call_log) - call_log->began),
                        1};
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    if (!call_is_folded(&call)) {
        call.arguments = pool_vformat(&scratch, format, arguments);
        call.makes = call_log->makes;
    }
    va_end(arguments);
    call_log->makes = NULL;
    if (call_log->calls)
        calls_add(call_log->calls, call);
    pool_free(&scratch);
    return status;
}
