/* The experiments of kernels/bench: which figures each gives, and how it is fitted to a device. */
#ifndef CLEXPLORE_JOBS_BENCH_PROBES_H
#define CLEXPLORE_JOBS_BENCH_PROBES_H

#include "engine/jobs/bench_trial.h"

extern const struct bench_probe bench_probes[];
extern const size_t bench_probe_count;

#endif
