/* Lines to stop at. They are plain text, so they can be used with one timeline after another. */
#ifndef CLEXPLORE_DEBUGGER_BREAKPOINT_H
#define CLEXPLORE_DEBUGGER_BREAKPOINT_H

#include "core/debugger/timeline.h"

struct breakpoint {
    char *file;
    unsigned line;
    char *condition; /* or NULL. It is tested after the line, for each active work-item */
};

/* A zeroed list is empty. */
struct breakpoints {
    struct breakpoint *items;
    size_t count;
};

struct breakpoint *breakpoints_find(const struct breakpoints *list, struct place place);
/* Adds one, or changes its condition. An empty condition is none. */
void breakpoints_set(struct breakpoints *list, struct place place, const char *condition);
void breakpoints_remove(struct breakpoints *list, struct place place);
void breakpoints_free(struct breakpoints *list);

/* The first line from that one on that has code; 0 if there is none. */
unsigned breakpoint_line_with_code(const struct recording *recording, struct place place);

/* A condition may use the line's variables, as in `v.x`, `p.mass`, `a[k]` and `tile[1][2]`, the
 * work-item functions, as in `get_local_id(0)`, and the plan's parameters. `plan` may be NULL. */
bool breakpoint_check(const struct timeline *timeline, const struct plan *plan, struct place place,
                      const char *condition, struct expr_error *error);

struct breakpoint_hit {
    bool is_hit; /* if not, it ran to the end */
    size_t moment;
    size_t item; /* for which the condition holds: the preferred one if possible */
};

/* A condition does not hold for a work-item that has no value for it, as with a variable that is
 * not set. One that breakpoint_check refuses always holds. */
struct breakpoint_hit breakpoints_run(const struct breakpoints *list,
                                      const struct timeline *timeline, const struct plan *plan,
                                      size_t from, enum direction direction, size_t preferred_item);

#endif
