/* From an experiment's steps and loops to a plan's schedule. */
#ifndef CLEXPLORE_RESOLVE_LOOPS_H
#define CLEXPLORE_RESOLVE_LOOPS_H

#include "core/resolve/resolver.h"

struct scheduled_step {
    const char *section;
    size_t loop; /* as in struct plan_step */
};

struct scheduled_steps {
    struct scheduled_step *items;
    size_t count;
};

/* Makes the plan's loops and schedule, and returns every step once, in the schedule's order. */
struct scheduled_steps loops_schedule(struct resolver *resolver);
/* From the parameters that are known so far. */
void loops_find_first_values(struct resolver *resolver);
/* Reads the rest of each loop, and what follows a variable in each step. It needs the buffers. */
void loops_finish(struct resolver *resolver);

#endif
