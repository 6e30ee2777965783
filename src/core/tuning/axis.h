/* The keys of a sweep, each with the values to try. */
#ifndef CLEXPLORE_TUNING_AXIS_H
#define CLEXPLORE_TUNING_AXIS_H

#include "core/tuning/request.h"

enum { MOST_AXES = 256, AXIS_MOST_VALUES = 2000 };

/* A key as for --set, a macro, or "local", "global" or "offset" for every step. */
struct axis {
    const char *key;
    struct strings values; /* all different */
};

struct axes {
    struct axis *items;
    size_t count;
};

/* A variant is a *point*: an array that holds, for each axis, the position of its value. */
typedef uint16_t coordinate;

/* Each clause is KEY=V1,V2,…. A value may be a range: 1..8, 16..64:16 or 1..256:x2. */
bool axes_read(struct pool *pool, const struct clauses *keys, struct axes *out,
               struct findings *findings);

/* Every allowed local size for these global sizes, after "auto". `limits` holds the device's most
 * work-items in each dimension, and `room` those in a work-group. */
struct axis axis_of_local_sizes(struct pool *pool, const struct shape *global,
                                const size_t limits[3], size_t room);

/* "n=16 TILE=4" */
const char *point_name(struct pool *pool, const struct axes *axes, const coordinate *point);

#endif
