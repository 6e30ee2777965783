/* Fits kernels/bench/arithmetic.cl to a device. */
#ifndef CLEXPLORE_JOBS_BENCH_ARITHMETIC_H
#define CLEXPLORE_JOBS_BENCH_ARITHMETIC_H

#include "engine/jobs/bench_trial.h"

enum bench_fit bench_fit_arithmetic(struct bench_trial *trial);

#endif
