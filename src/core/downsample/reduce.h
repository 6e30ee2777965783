/* Shrinks part of a buffer to a grid of bins, without losing its extremes or what is no number.
 * The work is done a little at a time, and the bins can be shown all along: they first hold
 * samples, and then become exact one by one. */
#ifndef CLEXPLORE_DOWNSAMPLE_REDUCE_H
#define CLEXPLORE_DOWNSAMPLE_REDUCE_H

#include "core/downsample/series.h"
#include "core/downsample/slice_layout.h"

/* A range of one axis, divided evenly into bins, of which none is smaller than an element. */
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

/* What at least one of a bin's elements is. */
enum trait {
    TRAIT_FINITE = 1,
    TRAIT_CHANGED = 2,
    TRAIT_NAN = 4,
    TRAIT_INFINITE = 8,
    TRAIT_MISMATCH = 16,
    TRAITS_ALARMING = TRAIT_NAN | TRAIT_INFINITE | TRAIT_MISMATCH
};

struct bin {
    unsigned traits;       /* none if it has no elements */
    uint32_t owner;        /* the current group if it wrote here; else the first that did */
    double min, max, mean; /* of the finite values */
    size_t min_at, max_at;
    size_t alarm_at; /* an element with an alarming trait */
};

/* A rectangle of a slice layout, divided into bins. */
struct grid {
    struct slice_layout slices;
    struct axis_bins across, down;
};

struct reduction {
    struct series series;
    struct grid grid;
    struct bin *bins;        /* row by row; owned */
    size_t sampled, scanned; /* bins */
    struct bin partial;      /* the bin being scanned, with a sum for its mean */
    size_t partial_count;
    struct spot next; /* within that bin */
};

/* A grid of one row over the elements [first, first + length) of `count`. */
struct grid grid_along(size_t count, size_t first, size_t length, size_t columns);

/* Takes a zeroed or a used reduction. Reads a fixed number of elements, whatever the size. */
void reduction_start(struct reduction *reduction, const struct series *series,
                     const struct grid *grid);

/* Starts over on other values. The old bins stay in place of samples. */
void reduction_renew(struct reduction *reduction, const struct series *series);

/* Reads about `effort` elements, and returns whether all is done. */
bool reduction_advance(struct reduction *reduction, size_t effort);
double reduction_progress(const struct reduction *reduction); /* 1 when done */
void reduction_free(struct reduction *reduction);

/* A bin's extreme if it lies more than `margin` beyond the means of all bins around it, and much
 * further than the other extreme does; else its mean. `element` gets its place, or NO_ELEMENT. */
double reduction_value(const struct reduction *reduction, size_t column, size_t row, double margin,
                       size_t *element);

#endif
