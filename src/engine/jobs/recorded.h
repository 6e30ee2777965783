/* A recorded launch, with its buffers and what went wrong in it. */
#ifndef CLEXPLORE_JOBS_RECORDED_H
#define CLEXPLORE_JOBS_RECORDED_H

#include "core/recording/events.h"
#include "engine/run/runner.h"

struct recording_request {
    size_t step, launch; /* as in struct launch_id */
    enum recording_detail detail;
    /* Numbers in groups_grid(&step->range.global, &step->group). They run in this order. */
    size_t groups[RECORDING_MOST_GROUPS];
    size_t group_count;
    /* In ns of simulation; 0 for no limit. After `budget` no further group begins. At `limit` even
     * the one under way stops, and is not complete. */
    int64_t budget, limit;
    bool compares; /* the device runs this launch too */
    /* In place of `groups`, the group that has this global id. It suits a launch in a loop, whose
     * range may differ from the plan's. */
    bool has_item;
    size_t item[3];
    size_t enough_events, most_events; /* as `budget` and `limit`, but in events and not in time */
    /* Steps and buffers that do not lead to this launch are left out, so `simulated` lacks them. It
     * must be the same in all requests to one job. */
    bool skips_other_buffers;
};

struct recorded {
    struct recording_request request;
    struct recording recording;
    /* Its plan's `steps[request.step]` is the launch. The buffers are as before it, and as the
     * recorded groups left them. If the simulator died, it has only the former. */
    struct outcome *simulated;
    struct findings findings; /* the simulator's reports, undefined operations, and an early end */
    const char *output;       /* of printf */
};

/* From a simulator's runner whose last attempt has given a recording. */
struct recorded *recorded_take(struct runner *runner, struct launch_id launch);
void recorded_free(struct recorded *recorded); /* NULL is allowed */

/* The elements of a buffer that the recorded groups wrote, and that the device left with another
 * value, beyond rounding. */
struct recorded_differences {
    size_t count, first;
};

struct recorded_differences recorded_differences(const struct recorded *recorded,
                                                 const struct outcome *on_device, size_t buffer);

/* The last event that writes any part of an element; SIZE_MAX if there is none. */
size_t recorded_last_write(const struct recorded *recorded, size_t buffer, size_t index);

#endif
