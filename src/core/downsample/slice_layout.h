/* Where each element of a buffer lies in a picture of it. The slices of a 3-D buffer lie side by
 * side, with gaps between them. */
#ifndef CLEXPLORE_DOWNSAMPLE_SLICE_LAYOUT_H
#define CLEXPLORE_DOWNSAMPLE_SLICE_LAYOUT_H

#include "core/plan/plan.h"

#define NO_ELEMENT SIZE_MAX

struct spot {
    size_t x, y;
};

struct slice_layout {
    size_t count;
    size_t width, height; /* of it all */
    size_t slice_width, slice_height, slices_across, gap;
};

/* The shape must have elements. */
struct slice_layout slice_layout_of_shape(const struct shape *shape);
struct slice_layout slice_layout_of_rows(size_t count, size_t row_width);

struct spot slice_layout_spot(const struct slice_layout *slices, size_t element);

/* The element at a spot, or NO_ELEMENT. `run`, if given, gets how far to the right the elements
 * follow each other, or there are none. */
size_t slice_layout_element(const struct slice_layout *slices, struct spot spot, size_t *run);

/* The least round number from `least` up: a power of two, or where `total` is round in decimal
 * instead, one of 1, 2, 5, 10 and so on. */
size_t round_step(double least, size_t total);

#endif
