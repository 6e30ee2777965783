/* Fits kernels/bench/memory.cl to a device, for each of the experiments that use it. */
#ifndef CLEXPLORE_JOBS_BENCH_MEMORY_H
#define CLEXPLORE_JOBS_BENCH_MEMORY_H

#include "engine/jobs/bench_trial.h"

enum bench_fit bench_fit_local(struct bench_trial *trial);
enum bench_fit bench_fit_stream(struct bench_trial *trial);
enum bench_fit bench_fit_patterns(struct bench_trial *trial);
enum bench_fit bench_fit_image(struct bench_trial *trial);
enum bench_fit bench_fit_transfers(struct bench_trial *trial);
enum bench_fit bench_fit_launch(struct bench_trial *trial);

#endif
