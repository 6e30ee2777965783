/* Notices a reduction in local memory that leaves values out, as when it halves a group of 48.
 * Many right kernels write cells that nobody reads, so all of this must hold: the array's cells are
 * combined into each other, a single one is read at the end, it has fewer values in it than the
 * array got, and a cell that is not 0 was not read after its last write. */
#ifndef CLEXPLORE_RECORDING_LOST_VALUES_H
#define CLEXPLORE_RECORDING_LOST_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct reduced_cell {
    uint32_t values; /* how many of the first ones it was computed from; 0 if never written */
    uint32_t site;   /* of its last write */
    uint16_t item;
    bool is_unread;
};

/* One array in one work-group. Set `count` in a zeroed one. */
struct lost_values {
    size_t count;
    struct reduced_cell *cells;
    unsigned reader;     /* the work-item that read last */
    uint32_t gathered;   /* the values in what it has read since it last wrote */
    size_t result;       /* the cell that was read since the last write */
    size_t result_count; /* more than 1 if those reads were of different cells */
};

void lost_values_read(struct lost_values *array, unsigned item, size_t cell);
void lost_values_write(struct lost_values *array, unsigned item, uint32_t site, size_t cell,
                       bool is_zero);
/* At the group's end: how many cells were lost, and the first of them. */
size_t lost_values_count(const struct lost_values *array, size_t *first);
void lost_values_free(struct lost_values *array);

#endif
