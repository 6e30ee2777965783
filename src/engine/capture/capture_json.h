/* capture.json, and the figures of each kernel that it holds. */
#ifndef CLEXPLORE_CAPTURE_CAPTURE_JSON_H
#define CLEXPLORE_CAPTURE_CAPTURE_JSON_H

#include "core/datafile/json.h"
#include "engine/capture/capture.h"

/* All the kernels of one name. */
struct kernel_total {
    struct host_kernel sum;
    double estimated_ns; /* of all its launches; 0 if none was timed */
    size_t kept;
    const char *first_file; /* or NULL */
};

/* Those that were launched, in the order of their first launch. */
struct kernel_total *capture_totals(struct pool *pool, const struct capture_job *capture,
                                    size_t *count);

/* Of a capture whose program has run. It has no "findings" yet. */
json_t *capture_json(const struct capture_job *capture, bool with_calls);

#endif
