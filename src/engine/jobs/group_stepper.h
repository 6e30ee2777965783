/* Looks at one step's work-groups on the real device: one alone, all up to one, or who wrote what.
 */
#ifndef CLEXPLORE_JOBS_GROUP_STEPPER_H
#define CLEXPLORE_JOBS_GROUP_STEPPER_H

#include "engine/run/runner.h"

struct study_wish {
    enum group_scope scope;
    size_t group; /* its number */
};

struct study {
    /* For others to read. */
    struct runner *runner; /* with the findings and the output of the last run */
    size_t step;
    struct shape grid;
    struct study_wish wanted, shown;
    struct outcome *survey; /* of each group alone; NULL until it is needed */
    bool is_playing, has_failed;

    /* Its own. */
    struct outcome *partial;
    struct study_wish running;
    struct experiment experiment;
    struct run_options options;
    loop_callback *changed;
    void *context;
};

/* `plan` is that of the experiment. Nothing runs until study_show. */
struct study *study_open(struct inventory *inventory, const struct device *device,
                         const struct experiment *experiment, const struct plan *plan, size_t step,
                         const struct run_options *options, loop_callback *changed, void *context);
/* NULL is allowed. */
void study_free(struct study *study);

/* Stops playing. A run under way ends first. */
void study_show(struct study *study, struct study_wish wish);
/* Goes through the groups from `first` on, in a few seconds however many there are. */
void study_play(struct study *study, size_t first);

/* What `shown` gave; NULL before the first result. */
const struct outcome *study_outcome(const struct study *study);
/* The writer of each cell of that outcome's buffer, or NULL. */
const uint32_t *study_writers(const struct study *study, size_t buffer);
/* A sentence on how the groups depend on each other; NULL if nothing shows that they do. */
const char *study_dependence(struct pool *pool, const struct study *study);

#endif
