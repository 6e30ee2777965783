/* Follows a plan's schedule, launch by launch, in memory that does not grow with the rounds. */
#ifndef CLEXPLORE_PLAN_WALK_H
#define CLEXPLORE_PLAN_WALK_H

#include "base/finding.h"
#include "core/plan/plan.h"

enum walk_event {
    WALK_LAUNCH,    /* of `launch` */
    WALK_ROUND_END, /* of `loop`, whose buffers are now to be swapped */
    WALK_END,       /* of the schedule, or at the plan's stop */
    WALK_NEEDS_DEVICE,
    WALK_FAILED
};

/* Gives one element of a buffer as it now is on the device, or NULL if it cannot be read. */
typedef const void *walk_fetch(void *context, size_t buffer, size_t index);

/* The expressions of a loop or step; NULL for what does not change. */
struct compiled_loop {
    const struct expr *times, *from, *condition, *next;
    struct expr_scope *scope; /* inside the loop */
    bool is_real;             /* its variable */
};

struct compiled_step {
    struct plan_step launch;
    const struct expr *global[3], *local[3], *offset[3], *bytes, *flops;
    const struct expr ***arguments; /* for each binding, one for each of its formulas */
    bool varies;
};

struct walk {
    struct pool pool;
    const struct plan *plan;
    struct position at;
    size_t step;                    /* of the latest launch */
    const struct plan_step *launch; /* that step, with the launch's range and arguments */
    const struct plan_loop *loop;
    uint64_t *launches, *rounds; /* of each step and each loop, since the walk started */
    bool has_reached_stop;
    bool assumes_while; /* a `while` that reads a buffer is taken to hold */

    struct compiled_loop *loops;
    struct compiled_step *steps;
    struct findings *findings;
    walk_fetch *fetch;
    void *fetch_context;
    bool has_failed;
};

/* Starts at the plan's start. Without `fetch`, a `while` that reads a buffer gives
 * WALK_NEEDS_DEVICE. Mistakes go to `findings`. The walk must not be moved. */
void walk_start(struct walk *walk, const struct plan *plan, walk_fetch *fetch, void *context,
                struct findings *findings);
enum walk_event walk_next(struct walk *walk);
/* Whether the latest launch is the one that the plan stops after. */
bool walk_is_at_stop(const struct walk *walk);
void walk_free(struct walk *walk);

/* Gives the plan's step the range and arguments of the latest launch. */
void walk_keep_launch(const struct walk *walk, struct plan *plan);

/* "round 3 of 'size' (k = 8), round 1 of 'stride' (j = 4)". Empty outside loops. */
const char *position_text(struct pool *pool, const struct plan *plan,
                          const struct position *position);
/* The same after ", in ", to end a sentence with. */
const char *position_clause(struct pool *pool, const struct plan *plan,
                            const struct position *position);
/* The innermost loop around it, or NULL. */
const struct plan_loop *position_loop(const struct plan *plan, const struct position *position);

#endif
