/* Runs that are only a part of their experiment, or that start from another run's buffers. */
#ifndef CLEXPLORE_RUN_NARROWING_H
#define CLEXPLORE_RUN_NARROWING_H

#include "core/plan/groups.h"
#include "core/plan/stop.h"
#include "engine/run/outcome.h"

/* Gives the plan its start, its stop and its groups: see struct run_options. */
bool narrowing_apply(struct plan *plan, const struct outcome *resumes, struct stop_request stop,
                     const struct group_request *groups, const struct device *device,
                     struct findings *findings);

/* Writes the results of `last` into the buffers that feed on them, in the shared memory `fd`.
 * False if any no longer fits, or if `last` is NULL. */
bool narrowing_feed(const struct plan *plan, const struct outcome *last, int fd);

#endif
