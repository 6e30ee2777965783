/* The moment of a finding in a timeline. */
#ifndef CLEXPLORE_DEBUGGER_LOCATE_H
#define CLEXPLORE_DEBUGGER_LOCATE_H

#include "core/debugger/state.h"

/* A position in a timeline, and what there is to see. */
struct debug_spot {
    size_t moment, item;
    size_t event;       /* the access or operation that it is about; or NO_EVENT */
    size_t other_event; /* of a race; or NO_EVENT */
    struct cell cell;   /* of that access; else its region is RECORDED_NONE */
};

struct debug_spot spot_at_moment(size_t moment, size_t item);
struct debug_spot spot_at_event(const struct timeline *timeline, size_t event);

/* Looks for what the finding is about: an access out of bounds, a race, a divergent barrier, a read
 * of what was never set, or an undefined operation. It prefers the finding's line and cell, and
 * `item`, which may be ANY_ITEM. False if this group has nothing of that kind. */
bool locate_finding(const struct timeline *timeline, const struct finding *finding, size_t item,
                    struct debug_spot *out);
/* The first moment on a line. */
bool locate_line(const struct timeline *timeline, struct place place, size_t item,
                 struct debug_spot *out);

#endif
