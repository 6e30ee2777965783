/* One launch of a program as an experiment. */
#ifndef CLEXPLORE_CAPTURE_KEPT_LAUNCH_H
#define CLEXPLORE_CAPTURE_KEPT_LAUNCH_H

#include "core/experiment/experiment.h"
#include "engine/capture/host_log.h"

/* Adds its range, arguments and data to `experiment`, and the data files to `folder`. The launch
 * must have as many arguments as the kernel. If its data was not copied, each buffer gets what the
 * last kept launch left in it, or else a guess. Returns NULL, or else why it cannot be kept. */
const char *kept_launch_describe(struct pool *pool, const struct host_log *log,
                                 const struct host_launch *launch, const struct kernel *kernel,
                                 const char *folder, struct experiment *experiment);

#endif
