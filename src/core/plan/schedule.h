/* The order of a plan's launches: its steps, and the loops around them. A plain list of steps is a
 * schedule without loops. core/plan/walk.h follows it. */
#ifndef CLEXPLORE_PLAN_SCHEDULE_H
#define CLEXPLORE_PLAN_SCHEDULE_H

#include "core/value/expr.h"

enum { MOST_LOOP_DEPTH = 8 };

enum item_kind { ITEM_STEP, ITEM_LOOP_START, ITEM_LOOP_END, ITEM_KIND_COUNT };

struct schedule_item {
    enum item_kind kind;
    size_t index; /* of the step or the loop */
};

struct swap {
    size_t first, second; /* buffers */
};

/* Its expressions have their macros replaced. Those that are not set are NULL. */
struct plan_loop {
    const char *name;
    const char *variable, *from, *next; /* all or none of them */
    const char *times, *condition;
    struct swap *swaps;
    size_t swap_count;
    size_t outer;      /* the loop around it plus 1, or 0 */
    size_t depth;      /* how many loops are around it */
    size_t start, end; /* its items in the schedule */
};

struct round {
    uint64_t number, last; /* from 1; the last that `times` allows */
    struct number value;   /* of the variable */
};

/* A place in a run. It has numbers only; one that a worker wrote may hold anything. */
struct position {
    uint64_t item;
    uint64_t is_passed;        /* the item has been carried out */
    uint64_t is_vague;         /* several launches were under way, and it is one of them */
    uint64_t launches, rounds; /* so far, in all loops; a launch at `item` counts */
    uint64_t launches_at_round;
    struct round loops[MOST_LOOP_DEPTH]; /* of those around the item, the outermost first */
};

/* For STOP_AFTER_ROUND, a round counts if a step was launched since the last that counted. So of
 * nested loops only the inner rounds count. */
enum stop_kind {
    STOP_AT_END,
    STOP_BEFORE_LAUNCH,
    STOP_AFTER_LAUNCH,
    STOP_AFTER_ROUND,
    STOP_KIND_COUNT
};

struct stop {
    enum stop_kind kind;
    size_t step;
    uint64_t
        number; /* from 1. Launches count from where the run starts; rounds from its true start */
};

#endif
