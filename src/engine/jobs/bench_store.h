/* The figures that `bench` measured, kept for each device and driver in the user's state folder. */
#ifndef CLEXPLORE_JOBS_BENCH_STORE_H
#define CLEXPLORE_JOBS_BENCH_STORE_H

#include "core/opencl/device.h"
#include "core/plan/peaks.h"

/* Without a date if the device was never measured, or its file is damaged. */
struct peaks bench_store_load(const struct device *device);
/* Adds a warning if they cannot be written. */
void bench_store_save(const struct device *device, const struct peaks *peaks,
                      struct findings *findings);

#endif
