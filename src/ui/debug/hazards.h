/* What goes wrong at one moment, in sentences. */
#ifndef CLEXPLORE_DEBUG_HAZARDS_H
#define CLEXPLORE_DEBUG_HAZARDS_H

#include "core/debugger/locate.h"

struct hazard_line {
    const char *text;
    bool is_heading;        /* it names the mistake, and the lines after it are its parts */
    struct debug_spot spot; /* that it speaks of */
};

struct hazard_lines {
    struct hazard_line *items;
    size_t count;
};

/* Whether the work-item races, leaves a buffer, reads what was never set, or does something
 * undefined on that line. */
bool hazard_strikes(const struct timeline *timeline, size_t moment, size_t item);
size_t hazard_event(const struct timeline *timeline, size_t moment, size_t item); /* or NO_EVENT */
/* Whether the moment has a barrier that not all work-items reach, or is the last before one. */
bool hazard_is_divergent(const struct timeline *timeline, size_t moment);

/* The first work-item to which one of those two happens; or ANY_ITEM. */
size_t hazard_first_item(const struct timeline *timeline, size_t moment);

/* It tells of `event` if that goes wrong, and else of the work-item's first that does. */
struct hazard_lines hazards_describe(struct pool *pool, const struct timeline *timeline,
                                     size_t moment, size_t item, size_t event);

#endif
