/* Counts how many values fall into each bar of a histogram, a little at a time. It takes stretches
 * from all over the buffer, so the counts so far are a sample of the whole. */
#ifndef CLEXPLORE_DOWNSAMPLE_HISTOGRAM_H
#define CLEXPLORE_DOWNSAMPLE_HISTOGRAM_H

#include "core/downsample/series.h"

/* Bar k is for the values from low + k * step up to, but not including, the next bar's. */
struct bar_range {
    double low, step;
    size_t count;
};

/* The bars that follow those of the range. */
enum { BAR_BELOW, BAR_ABOVE, BAR_NOT_FINITE, EXTRA_BARS };

struct bar {
    size_t count, unchanged, mismatches;
    size_t element; /* its first; below and above the range, the one with the nearest value */
    double value;   /* of that element */
};

struct histogram {
    struct series series;
    struct bar_range range;
    struct bar *bars;               /* to show: estimates until it is done; owned */
    struct bar *counting;           /* owned */
    size_t count, counted;          /* elements */
    size_t stretches, stride, next; /* the order in which they are counted */
    bool keeps_bars;
};

size_t bar_for(const struct bar_range *range, double value);

/* As those of a reduction. */
void histogram_start(struct histogram *histogram, const struct series *series,
                     const struct bar_range *range);
void histogram_renew(struct histogram *histogram, const struct series *series);
bool histogram_advance(struct histogram *histogram, size_t effort);
double histogram_progress(const struct histogram *histogram);
void histogram_free(struct histogram *histogram);

#endif
