/* Finds things by name, in a time that hardly grows with their number. A zeroed map is empty.
 * It lives in a pool, and copies neither names nor values. */
#ifndef CLEXPLORE_CLC_NAME_MAP_H
#define CLEXPLORE_CLC_NAME_MAP_H

#include "base/str.h"

struct name_map {
    struct name_node *root;
};

/* NULL if the name has no value. */
void *name_map_get(const struct name_map *map, const char *name);
void name_map_set(struct pool *pool, struct name_map *map, const char *name, const void *value);

/* Leaves a name that has a value as it is, and then returns false. */
bool name_map_add(struct pool *pool, struct name_map *map, const char *name, const void *value);

#endif
