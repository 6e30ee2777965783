#include "core/downsample/reduce.h"

#include <math.h>
#include <stdlib.h>

/* A read far from the last is likely to fault a page in, which costs as much as this many values.
 */
enum { FIRST_SAMPLES = 32, SAMPLE_EFFORT = 512, RUN_EFFORT = 8 };

static const struct bin empty_bin = {.min = INFINITY, .max = -INFINITY};

struct grid grid_along(size_t count, size_t first, size_t length, size_t columns)
{
    return (struct grid){
        slice_layout_of_rows(count, count), {first, length, MIN(columns, length)}, {0, 1, 1}};
}

static size_t bin_count(const struct reduction *reduction)
{
    return reduction->grid.across.bins * reduction->grid.down.bins;
}

static struct spot corner(const struct grid *grid, size_t column, size_t row)
{
    return (struct spot){axis_bins_position(&grid->across, column),
                         axis_bins_position(&grid->down, row)};
}

static void mark_alarming(struct bin *bin, enum trait trait, size_t element)
{
    if (!(bin->traits & (TRAIT_NAN | TRAIT_INFINITE)))
        bin->alarm_at = element;
    bin->traits |= trait;
}

/* Adds the values to the bin's mean, and returns how many were finite. */
static size_t add_values(struct bin *bin, const struct span *span, size_t first)
{
    size_t finite = span->count;
    double min = bin->min;
    double max = bin->max;
    double sum = 0;
    for (size_t i = 0; i < span->count; i++) {
        double value = span->reals[i];
        if (!isfinite(value)) {
            mark_alarming(bin, isnan(value) ? TRAIT_NAN : TRAIT_INFINITE, first + i);
            finite--;
            continue;
        }
        if (value < min) {
            min = value;
            bin->min_at = first + i;
        }
        if (value > max) {
            max = value;
            bin->max_at = first + i;
        }
        sum += value;
    }
    bin->min = min;
    bin->max = max;
    bin->mean += sum;
    bin->traits |= finite ? TRAIT_FINITE : 0;
    return finite;
}

static size_t add_run(struct bin *bin, const struct series *series, size_t first, size_t count)
{
    struct span span;
    size_t end = first + count;
    if (!(bin->traits & TRAIT_CHANGED) && series_next_changed(series, first, end) < end)
        bin->traits |= TRAIT_CHANGED;
    size_t wrong = bin->traits & TRAIT_MISMATCH ? end : series_next_mismatch(series, first, end);
    if (wrong < end)
        mark_alarming(bin, TRAIT_MISMATCH, wrong);
    for (size_t i = first; series->owners && i < end; i++) {
        uint32_t owner = series->owners[i];
        if (owner_has_run(owner, series->owners_shown) &&
            (!bin->owner || owner == series->owners_shown))
            bin->owner = owner;
    }
    series_load(series, first, count, &span);
    return add_values(bin, &span, first);
}

static struct bin sample(const struct reduction *reduction, size_t column, size_t row)
{
    struct bin bin = empty_bin;
    size_t element =
        slice_layout_element(&reduction->grid.slices, corner(&reduction->grid, column, row), NULL);
    if (element != NO_ELEMENT)
        add_run(&bin, &reduction->series, element, 1);
    return bin;
}

static void sample_coarsely(struct reduction *reduction)
{
    const struct grid *grid = &reduction->grid;
    size_t step = 1;
    while (((grid->across.bins - 1) / step + 1) * ((grid->down.bins - 1) / step + 1) >
           FIRST_SAMPLES)
        step++;
    for (size_t row = 0; row < grid->down.bins; row++) {
        struct bin *bins = reduction->bins + row * grid->across.bins;
        for (size_t column = 0; column < grid->across.bins; column++)
            bins[column] = row % step      ? (bins - grid->across.bins)[column]
                           : column % step ? bins[column - 1]
                                           : sample(reduction, column, row);
    }
}

void reduction_renew(struct reduction *reduction, const struct series *series)
{
    *reduction = (struct reduction){*series, reduction->grid, reduction->bins,
                                    .sampled = bin_count(reduction), .partial = empty_bin};
}

void reduction_start(struct reduction *reduction, const struct series *series,
                     const struct grid *grid)
{
    enum { FEW_PER_BIN = 4 };
    reduction->grid = *grid;
    reduction->bins = xrealloc(reduction->bins, bin_count(reduction) * sizeof *reduction->bins);
    reduction_renew(reduction, series);
    if (grid->across.length * grid->down.length > FEW_PER_BIN * bin_count(reduction))
        reduction->sampled = 0;
    sample_coarsely(reduction);
}

/* Goes on with the first bin that is not exact, and returns the effort spent. */
static size_t scan(struct reduction *reduction, size_t effort)
{
    const struct grid *grid = &reduction->grid;
    size_t column = reduction->scanned % grid->across.bins;
    size_t row = reduction->scanned / grid->across.bins;
    struct spot from = corner(grid, column, row);
    struct spot to = corner(grid, column + 1, row + 1);
    struct spot *next = &reduction->next;
    struct bin *bin = &reduction->partial;
    size_t spent = 0;
    for (size_t run; from.y + next->y < to.y; spent += RUN_EFFORT) {
        if (spent >= effort)
            return spent;
        struct spot spot = {from.x + next->x, from.y + next->y};
        size_t element = slice_layout_element(&grid->slices, spot, &run);
        run = MIN(run, to.x - spot.x);
        if (element != NO_ELEMENT) {
            run = MIN(run, SPAN_LENGTH);
            reduction->partial_count += add_run(bin, &reduction->series, element, run);
            spent += run;
        }
        *next = spot.x + run < to.x ? (struct spot){next->x + run, next->y}
                                    : (struct spot){0, next->y + 1};
    }
    if (reduction->partial_count) /* the sum may have overflowed */
        bin->mean = fmax(bin->min, fmin(bin->mean / (double)reduction->partial_count, bin->max));
    reduction->bins[reduction->scanned++] = *bin;
    *bin = empty_bin;
    *next = (struct spot){0, 0};
    reduction->partial_count = 0;
    return spent;
}

bool reduction_advance(struct reduction *reduction, size_t effort)
{
    size_t count = bin_count(reduction);
    size_t columns = reduction->grid.across.bins;
    size_t spent = 0;
    for (; spent < effort && reduction->sampled < count; spent += SAMPLE_EFFORT) {
        size_t at = reduction->sampled++;
        reduction->bins[at] = sample(reduction, at % columns, at / columns);
    }
    while (spent < effort && reduction->scanned < count)
        spent += scan(reduction, effort - spent);
    return reduction->scanned == count;
}

double reduction_progress(const struct reduction *reduction)
{
    return (double)reduction->scanned / (double)bin_count(reduction);
}

void reduction_free(struct reduction *reduction)
{
    free(reduction->bins);
    *reduction = (struct reduction){0};
}

/* An edge is no outlier, as the bins on its two sides cover its values. Nor is noise, which reaches
 * as far down as up. */
double reduction_value(const struct reduction *reduction, size_t column, size_t row, double margin,
                       size_t *element)
{
    const struct grid *grid = &reduction->grid;
    const struct bin *bin = &reduction->bins[row * grid->across.bins + column];
    double low = bin->mean;
    double high = bin->mean;
    *element = NO_ELEMENT;
    if (!(bin->max - high > margin || low - bin->min > margin))
        return bin->mean;
    for (size_t y = MAX(row, 1) - 1; y < MIN(row + 2, grid->down.bins); y++) {
        for (size_t x = MAX(column, 1) - 1; x < MIN(column + 2, grid->across.bins); x++) {
            const struct bin *other = &reduction->bins[y * grid->across.bins + x];
            low = other->traits & TRAIT_FINITE ? MIN(low, other->mean) : low;
            high = other->traits & TRAIT_FINITE ? MAX(high, other->mean) : high;
        }
    }
    double above = bin->max - high;
    double below = low - bin->min;
    if (fabs(MAX(above, 0) - MAX(below, 0)) <= margin)
        return bin->mean;
    *element = above > below ? bin->max_at : bin->min_at;
    return above > below ? bin->max : bin->min;
}
