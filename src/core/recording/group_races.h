/* Finds accesses of different work-groups that conflict, in one buffer during one launch. Oclgrind
 * takes some groups of a 2-D or 3-D range for the same one, and so misses such races. */
#ifndef CLEXPLORE_RECORDING_GROUP_RACES_H
#define CLEXPLORE_RECORDING_GROUP_RACES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum touch_kind { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_KIND_COUNT };

struct toucher {
    uint32_t group; /* its number plus 1, so that 0 is nobody */
    uint32_t site;
    uint16_t item;
};

/* Set `size` in a zeroed one. */
struct group_races {
    size_t size;
    size_t grain; /* the bytes that share a cell: as many as all accesses so far allow */
    struct race_cell *cells;
};

/* Notes an access inside the buffer, and returns an earlier one that it conflicts with, if any. If
 * the `written` bytes are given, two writes of the same value do not conflict. */
struct toucher group_races_touch(struct group_races *races, struct toucher who,
                                 enum touch_kind kind, size_t offset, size_t size,
                                 const unsigned char *written);
void group_races_free(struct group_races *races);

#endif
