/* The figures that `bench` measured, kept for each device and driver in the user's state folder. */
#ifndef CLEXPLORE_ENGINE_RECORDS_H
#define CLEXPLORE_ENGINE_RECORDS_H

#include "model/device.h"
#include "model/peaks.h"

/* Without a date if the device was never measured, or its file is damaged. */
struct peaks records_recall(const struct device *device);
/* Adds a warning if they cannot be written. */
void records_keep(const struct device *device, const struct peaks *peaks,
                  struct findings *findings);

#endif
