/* Measures what devices can do at best, one after another, with the experiments in kernels/bench.
 * A figure counts only if its kernel's output is as expected. */
#ifndef CLEXPLORE_JOBS_BENCH_H
#define CLEXPLORE_JOBS_BENCH_H

#include "core/plan/peaks.h"
#include "engine/run/runner.h"

struct bench {
    struct job job;
    struct devices devices;
    struct peaks *results; /* beside the devices */
    size_t done_count;     /* of devices; the next is being measured */
    enum peak measuring;

    /* Its own. */
    struct runner *runner;
    size_t size; /* of the probe under way: its rounds or its bytes */
    bool is_calibrated;
};

struct bench *bench_start(struct job_owner owner, const struct devices *devices);

#endif
