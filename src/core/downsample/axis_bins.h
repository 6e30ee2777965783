/* A range of one axis, divided evenly into bins, of which none is smaller than an element. */
#ifndef CLEXPLORE_DOWNSAMPLE_AXIS_BINS_H
#define CLEXPLORE_DOWNSAMPLE_AXIS_BINS_H

#include <stddef.h>

struct axis_bins {
    size_t start, length, bins;
};

/* The first position of a bin. */
static inline size_t axis_bins_position(const struct axis_bins *axis, size_t bin)
{
    return axis->start + bin * axis->length / axis->bins;
}

/* The bin of a position within the range. */
static inline size_t axis_bins_bin(const struct axis_bins *axis, size_t position)
{
    return ((position - axis->start + 1) * axis->bins - 1) / axis->length;
}

#endif
