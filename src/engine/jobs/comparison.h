/* Runs an experiment on every device, one after another so that their times do not disturb each
 * other, and finds where their results differ beyond rounding. */
#ifndef CLEXPLORE_JOBS_COMPARISON_H
#define CLEXPLORE_JOBS_COMPARISON_H

#include "engine/run/runner.h"

struct comparison {
    bool busy;
    struct runner **runners; /* those that have been started */
    size_t runner_count;
    struct findings findings; /* about the devices together; each runner has its own too */

    struct inventory *inventory;
    struct experiment experiment;
    struct run_options options;
    struct pool pool;
    struct devices waiting;
    bool *disagrees;        /* with the first result; beside the runners */
    size_t buffer, element; /* how far the comparing has come */
    size_t differing, first_differing, first_component;
    loop_callback *changed;
    void *context;
};

struct comparison *comparison_start(struct inventory *inventory,
                                    const struct experiment *experiment,
                                    const struct run_options *options, loop_callback *changed,
                                    void *context);

/* NULL is allowed. */
void comparison_free(struct comparison *comparison);

/* Adds its own findings and each runner's. Those that depend on the device name it. */
void comparison_findings(const struct comparison *comparison, struct findings *findings);

/* The devices side by side: a heading, and then a line for each with its verdict and times. */
struct strings comparison_table(struct pool *pool, const struct comparison *comparison);

#endif
