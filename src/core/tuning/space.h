/* The variants that keep all constraints. There may be far too many to list. */
#ifndef CLEXPLORE_TUNING_SPACE_H
#define CLEXPLORE_TUNING_SPACE_H

#include "core/tuning/constraint.h"

enum { SPACE_MOST_POINTS = 20000 };

struct space {
    struct pool pool;
    const struct axes *axes;
    const coordinate **points; /* in order, with the last axis changing fastest */
    size_t count;
    bool is_whole; /* once it is listed: otherwise `points` holds only the first ones */

    /* Its own. */
    struct rule_list *rules; /* for each axis, the constraints that its value completes */
    coordinate *cursor;
    size_t depth, steps;
};

/* There must be at least one axis. `names->axes` must outlive it. Free it even after a failure. */
bool space_open(struct space *space, const struct clauses *constraints,
                const struct constraint_names *names, struct findings *findings);
void space_free(struct space *space);

/* Lists points for some milliseconds, and returns whether there is more to do. It stops at the
 * limit. It adds an error if a constraint cannot be computed, or if no variant is allowed. */
bool space_list_more(struct space *space, struct findings *findings);

bool space_allows(const struct space *space, const coordinate *point);

/* The index in `points`, or their count. */
size_t space_find(const struct space *space, const coordinate *point);

/* One try at an allowed point by chance, from the whole space. `seed` moves on. */
bool space_draw(const struct space *space, uint64_t *seed, coordinate *point);

/* A number below `limit`, by the same chance. */
size_t space_chance(uint64_t *seed, size_t limit);

#endif
