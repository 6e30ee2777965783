/* Runs an experiment on every device, one after another so that their times do not disturb each
 * other, and finds where their results differ beyond rounding. */
#ifndef CLEXPLORE_JOBS_COMPARISON_H
#define CLEXPLORE_JOBS_COMPARISON_H

#include "engine/run/runner.h"

struct comparison {
    struct job job;          /* its findings include each runner's, with the name of the device */
    struct runner **runners; /* those that have been started */
    size_t runner_count;

    /* Its own. */
    struct experiment experiment;
    struct run_options options;
    struct devices waiting;
    bool *disagrees;                  /* with the first result; beside the runners */
    bool *not_compared;               /* likewise: one of its buffers has another size */
    size_t buffer, measured, element; /* how far the comparing has come */
    double largest;                   /* see contents_largest_real; of the measured elements */
    size_t differing, first_differing, first_component;
};

extern const struct job_type comparison_type;

struct comparison *comparison_start(struct job_owner owner, const struct experiment *experiment,
                                    const struct run_options *options);

/* Whether some buffer could not be compared. */
bool comparison_is_partial(const struct comparison *comparison);

/* The devices side by side: a heading, and then a line for each with its verdict and times. */
struct strings comparison_table(struct pool *pool, const struct comparison *comparison);

#endif
