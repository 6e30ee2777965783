/* Measures one device with each probe in turn. A figure counts only if its kernel's output is as
 * expected. */
#ifndef CLEXPLORE_JOBS_BENCH_DEVICE_H
#define CLEXPLORE_JOBS_BENCH_DEVICE_H

#include "engine/jobs/bench_probes.h"

struct device_bench {
    struct job job;
    const struct device *device;
    bool with_extras;
    struct peaks peaks;              /* they get their dates at the end */
    const struct bench_probe *probe; /* under way */

    /* Its own. */
    struct runner *runner;
    enum bench_fit fit;
    uint64_t rounds;
    double first_time; /* of this probe, in ns; 0 before it has run */
    bool is_calibrated, builds_apart;
};

/* job_start starts it. */
struct device_bench *device_bench_create(struct job_owner owner, const struct device *device,
                                         bool with_extras);

#endif
