/* Runs an experiment once for each combination of some values, or for each legal local size, and
 * checks every output so that a fast wrong variant cannot win. */
#ifndef CLEXPLORE_JOBS_SWEEP_H
#define CLEXPLORE_JOBS_SWEEP_H

#include "engine/run/runner.h"

enum { SWEEP_MOST_AXES = 3, SWEEP_MOST_VARIANTS = 2000 };

/* A key as for --set, or "local" or "global" for every step, and the values to try. */
struct sweep_axis {
    const char *key;
    struct strings values;
};

struct variant {
    const char *values[SWEEP_MOST_AXES];
    bool is_done, is_ok;
    bool is_unchecked;          /* not ok, but not known to be wrong either */
    struct timing_figures time; /* of all steps together; valid if it is ok */
    const char *problem;        /* why it is not */
};

struct sweep {
    struct job job;
    struct sweep_axis axes[SWEEP_MOST_AXES];
    size_t axis_count;
    struct variant *variants;
    size_t variant_count, done_count;

    /* Its own. */
    struct runner *runner;
    struct experiment base;
    struct run_options options;
    struct findings first_input_error; /* of a variant; it counts only if none is right */
    bool depends_on_groups;
    struct outcome *reference; /* of the unchanged experiment; NULL if outputs are not compared */
};

extern const struct job_type sweep_type;

/* `over` holds KEY=V1,V2,… for each axis; with none, the local sizes are swept. */
struct sweep *sweep_start(struct job_owner owner, const struct device *device,
                          const struct experiment *experiment, const struct strings *over,
                          const struct run_options *options);

/* The fastest that is right, or NULL. */
const struct variant *sweep_best(const struct sweep *sweep);

/* Whether the time that a device takes to wake can outweigh the differences. */
bool sweep_is_too_short(const struct sweep *sweep);
#define SWEEP_TOO_SHORT "at a few microseconds the order is partly chance; sweep a larger problem"

/* "n=16 TILE=4" */
const char *sweep_variant_name(struct pool *pool, const struct sweep *sweep,
                               const struct variant *variant);

/* The experiment as it was run for a variant. `out` must be freed even after a failure. */
bool sweep_experiment(const struct sweep *sweep, const struct variant *variant,
                      struct experiment *out, struct findings *findings);

#endif
