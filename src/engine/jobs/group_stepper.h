/* Looks at one step's work-groups on the real device: one alone, all up to one, or who wrote what.
 */
#ifndef CLEXPLORE_JOBS_GROUP_STEPPER_H
#define CLEXPLORE_JOBS_GROUP_STEPPER_H

#include "engine/run/runner.h"

struct group_choice {
    enum group_scope scope;
    size_t group; /* its number */
};

struct group_stepper {
    struct job job;        /* busy while a run is needed for `wanted` */
    struct runner *runner; /* with the findings and the output of the last run */
    size_t step;
    struct shape grid;
    struct group_choice wanted, shown;
    struct outcome *each_alone; /* of each group alone; NULL until it is needed */
    bool is_playing, has_failed;

    /* Its own. */
    struct outcome *partial;
    struct group_choice running;
    struct experiment experiment;
    struct run_options options;
};

extern const struct job_type group_stepper_type;

/* `plan` is that of the experiment. Nothing runs until group_stepper_show. */
struct group_stepper *group_stepper_open(struct job_owner owner, const struct device *device,
                                         const struct experiment *experiment,
                                         const struct plan *plan, size_t step,
                                         const struct run_options *options);

/* Stops playing. A run under way ends first. */
void group_stepper_show(struct group_stepper *stepper, struct group_choice choice);
/* Goes through the groups from `first` on, in a few seconds however many there are. */
void group_stepper_play(struct group_stepper *stepper, size_t first);

/* What `shown` gave; NULL before the first result. */
const struct outcome *group_stepper_outcome(const struct group_stepper *stepper);
/* The writer of each cell of that outcome's buffer, or NULL. */
const uint32_t *group_stepper_writers(const struct group_stepper *stepper, size_t buffer);
/* A sentence on how the groups depend on each other; NULL if nothing shows that they do. */
const char *group_stepper_dependence(struct pool *pool, const struct group_stepper *stepper);

#endif
