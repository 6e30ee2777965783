/* Shows the buffers between the rounds of a plan's loops, on the real device. Each run goes on from
 * the one before, so a frame costs only its own rounds. */
#ifndef CLEXPLORE_JOBS_ROUND_STEPPER_H
#define CLEXPLORE_JOBS_ROUND_STEPPER_H

#include "engine/run/runner.h"

struct value_span {
    double low, high; /* low is above high while there is no finite value */
};

struct round_stepper {
    struct job job;        /* busy while a run is needed for `wanted` */
    struct runner *runner; /* with the findings of the last run */
    uint64_t wanted;       /* rounds, as STOP_AFTER_ROUND counts them; 0 is before the first */
    uint64_t total;        /* 0 while it is not known */
    struct outcome
        *shown; /* NULL before the first result. Its launches count from the true start */
    struct value_span *spans; /* of each buffer, over all that has been shown */
    bool is_playing, has_failed;
    struct stop_request launch; /* of the shown round's last step; a zeroed one before round 1 */

    /* Its own. */
    struct outcome *on_the_way; /* one round before `wanted`, after a step back */
    bool cannot_resume;
    int64_t frame_due;
    struct label first_step;
    size_t buffer_count;
    struct experiment experiment;
    struct run_options options;
};

extern const struct job_type round_stepper_type;

/* `plan` is that of the experiment, and has a loop. `whole` is its finished run, or NULL. */
struct round_stepper *round_stepper_open(struct job_owner owner, const struct device *device,
                                         const struct experiment *experiment,
                                         const struct plan *plan, const struct outcome *whole,
                                         const struct run_options *options);

/* Stops playing. A run under way ends first. */
void round_stepper_show(struct round_stepper *stepper, uint64_t round);
/* Goes on from that round to the last, in a few seconds however many there are. */
void round_stepper_play(struct round_stepper *stepper, uint64_t round);

/* Which buffer had the memory of a shown one in `launch`, before the round's swaps. */
size_t round_stepper_buffer_in_launch(const struct round_stepper *stepper, size_t buffer);

/* "round 37 of 120", or with loop variables "round 7 of 55 (k = 16, j = 8)" */
const char *round_stepper_text(struct pool *pool, const struct round_stepper *stepper);

#endif
