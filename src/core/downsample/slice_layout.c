#include "core/downsample/slice_layout.h"

#include <math.h>

size_t round_step(double least, size_t total)
{
    bool is_decimal = total % 10 == 0 && (total % 100 == 0 || total % 16 != 0);
    size_t step = 1;
    for (int i = 0; (double)step < least && step < SIZE_MAX / 8; i++)
        step = is_decimal && i % 3 == 1 ? step / 2 * 5 : step * 2;
    return step;
}

struct slice_layout slice_layout_of_rows(size_t count, size_t row_width)
{
    size_t width = CLAMP(row_width, 1, count);
    size_t height = (count - 1) / width + 1;
    return (struct slice_layout){count, width, height, width, height, 1, 0};
}

struct slice_layout slice_layout_of_shape(const struct shape *shape)
{
    enum { WIDTH_PER_HEIGHT = 2 }; /* panes are about that much wider than high */
    const size_t *extent = shape->extent;
    size_t count = shape_count(shape);
    if (extent[2] == 1)
        return slice_layout_of_rows(count, extent[0]);
    double best = sqrt(WIDTH_PER_HEIGHT * (double)(extent[2] * extent[1]) / (double)extent[0]);
    size_t down = (size_t)ceil((double)extent[2] / ceil(best));
    size_t across = (size_t)ceil((double)extent[2] / (double)down);
    size_t gap = MAX(MIN(extent[0], extent[1]) / 6, 1);
    return (struct slice_layout){count,
                                 across * (extent[0] + gap) - gap,
                                 down * (extent[1] + gap) - gap,
                                 extent[0],
                                 extent[1],
                                 across,
                                 gap};
}

struct spot slice_layout_spot(const struct slice_layout *slices, size_t element)
{
    size_t row = element / slices->slice_width;
    size_t slice = row / slices->slice_height;
    return (struct spot){slice % slices->slices_across * (slices->slice_width + slices->gap) +
                             element % slices->slice_width,
                         slice / slices->slices_across * (slices->slice_height + slices->gap) +
                             row % slices->slice_height};
}

size_t slice_layout_element(const struct slice_layout *slices, struct spot spot, size_t *run)
{
    size_t slice = 0;
    size_t length = SIZE_MAX;
    size_t element = NO_ELEMENT;
    bool is_inside = spot.x < slices->width && spot.y < slices->height;
    if (slices->gap) {
        size_t across = slices->slice_width + slices->gap;
        size_t down = slices->slice_height + slices->gap;
        slice = spot.y / down * slices->slices_across + spot.x / across;
        spot = (struct spot){spot.x % across, spot.y % down};
        length = across - spot.x;
    }
    if (is_inside && spot.x < slices->slice_width && spot.y < slices->slice_height) {
        size_t index = (slice * slices->slice_height + spot.y) * slices->slice_width + spot.x;
        if (index < slices->count) {
            element = index;
            length = MIN(slices->slice_width - spot.x, slices->count - index);
        }
    }
    if (run)
        *run = length;
    return element;
}
