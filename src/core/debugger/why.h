/* Why a cell has its value: the write that gave it, and the values that this was computed from.
 * Each of those has its own why, so they make a tree, which is opened one level at a time. */
#ifndef CLEXPLORE_DEBUGGER_WHY_H
#define CLEXPLORE_DEBUGGER_WHY_H

#include "core/debugger/state.h"

enum why_origin {
    WHY_WRITTEN,     /* by `write` */
    WHY_ARGUMENT,    /* of the kernel */
    WHY_QUERY,       /* get_global_id and its kin */
    WHY_INPUT,       /* the cell held it before this launch */
    WHY_OTHER_GROUP, /* of this launch, which ran first without being recorded */
    WHY_NEVER_SET,
    WHY_OUTSIDE /* an access out of bounds; its sources are those of its index */
};

/* Its texts lie in the pool that was given. */
struct why {
    enum why_origin origin;
    struct cell_value value; /* its cell has no region for a query */
    const char *name, *text; /* "tile[3]" and "7" */
    size_t access;           /* the event that used the value; or NO_EVENT */
    size_t write;            /* or NO_EVENT */
    const char *formula;     /* "10 + 7", where the write is such plain arithmetic; or NULL */
    bool is_raced;           /* another order of the work-items could give another value */
    size_t moment;           /* at which it was asked for, if there is no access */
};

struct whys {
    struct why *items;
    size_t count;
};

/* Of a variable or a cell as it is at a moment. */
struct why why_of_cell(struct pool *pool, const struct timeline *timeline, size_t moment,
                       size_t item, struct cell cell);
/* Of a shared cell as the group leaves it. */
struct why why_of_result(struct pool *pool, const struct timeline *timeline, struct cell cell);
/* Of the part `cell` of what an event reads or writes. */
struct why why_of_access(struct pool *pool, const struct timeline *timeline, size_t event,
                         struct cell cell);

/* The next level, in the order of the operands. Constants are not listed, and nor are the
 * conditions that led to the line. A read of what several writes gave is listed in parts. */
struct whys why_sources(struct pool *pool, const struct timeline *timeline, const struct why *why);
/* What the address of a read or a write was computed from. */
struct whys why_address(struct pool *pool, const struct timeline *timeline, size_t event);

/* "line 11, work-item 3", "an argument of the kernel", "never set", … */
const char *why_origin_text(struct pool *pool, const struct timeline *timeline,
                            const struct why *why);

#endif
