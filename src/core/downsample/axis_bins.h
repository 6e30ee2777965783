/* A stretch of one axis, cut evenly into bins, of which none is smaller than an element. */
#ifndef CLEXPLORE_DOWNSAMPLE_AXIS_BINS_H
#define CLEXPLORE_DOWNSAMPLE_AXIS_BINS_H

#include <stddef.h>

struct axis_bins {
    size_t start, length, bins;
};

/* The first position of a bin. */
static inline size_t axis_bins_position(const struct axis_bins *cut, size_t bin)
{
    return cut->start + bin * cut->length / cut->bins;
}

/* The bin of a position within the stretch. */
static inline size_t axis_bins_bin(const struct axis_bins *cut, size_t position)
{
    return ((position - cut->start + 1) * cut->bins - 1) / cut->length;
}

#endif
