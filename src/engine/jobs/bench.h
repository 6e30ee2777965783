/* Measures what devices can do at best, one after another, with the experiments in kernels/bench.
 * A figure counts only if its kernel's output is as expected. */
#ifndef CLEXPLORE_JOBS_BENCH_H
#define CLEXPLORE_JOBS_BENCH_H

#include "core/plan/peaks.h"
#include "engine/run/runner.h"

struct bench {
    bool busy;
    struct devices devices;
    struct peaks *results; /* beside the devices */
    size_t done_count;     /* of devices; the next is being measured */
    enum peak measuring;
    struct findings findings;

    struct inventory *inventory;
    struct runner *runner;
    struct pool pool;
    size_t size; /* of the probe under way: its rounds or its bytes */
    bool is_calibrated;
    loop_callback *changed;
    void *context;
};

/* `changed` may be NULL. */
struct bench *bench_start(struct inventory *inventory, const struct devices *devices,
                          loop_callback *changed, void *context);
/* NULL is allowed. */
void bench_free(struct bench *bench);

#endif
