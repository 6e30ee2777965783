/* Notes OpenCL calls as they are made, for the list that a learner sees. */
#ifndef CLEXPLORE_WORKER_CALL_LOG_H
#define CLEXPLORE_WORKER_CALL_LOG_H

#include "base/units.h"
#include "core/opencl/calls.h"

#include <CL/cl.h>

struct call_log {
    struct calls *calls;  /* where they go now; NULL for nowhere */
    enum purpose purpose; /* of the calls from now on */
    const char *makes;    /* the name of what the next call creates; or NULL */
    bool is_untimed;      /* reading the clock would slow a loop of short kernels down */
    int64_t began;        /* set just before each call */
};

static inline int64_t call_log_clock(const struct call_log *call_log)
{
    return call_log->is_untimed ? 0 : clock_now();
}

/* Returns `status`. The format gives the arguments as a host program would spell them. */
cl_int call_log_end(struct call_log *call_log, const char *function, cl_int status,
                    const char *format, ...) PRINTF_LIKE(4, 5);

/* Each makes the call and yields its status. `arguments` stand in brackets. */
#define CALL(worker, function, arguments, ...)                                                     \
    ((worker)->call_log.began = call_log_clock(&(worker)->call_log),                               \
     call_log_end(&(worker)->call_log, #function, function arguments, __VA_ARGS__))
#define CREATE(worker, object, status, function, arguments, ...)                                   \
    ((worker)->call_log.began = call_log_clock(&(worker)->call_log),                               \
     (object) = function arguments,                                                                \
     call_log_end(&(worker)->call_log, #function, status, __VA_ARGS__))
/* For a call that is only ever ours, and so shows no arguments. */
#define OWN_CALL(worker, function, arguments) CALL(worker, function, arguments, "…")

#endif
