/* A step's launch times, and what can fairly be said about them. */
#ifndef CLEXPLORE_PLAN_TIMING_H
#define CLEXPLORE_PLAN_TIMING_H

#include "base/units.h"

#include <stdbool.h>

struct timing {
    uint64_t first;
    uint64_t *warm; /* the later launches, in order */
    size_t warm_count;
};

struct timing_figures {
    uint64_t min, median, max;
    uint64_t spread; /* between the quartiles: the width of the middle half of the runs */
    size_t runs;
};

/* Of the warm launches, or of the first if there was no other. */
struct timing_figures timing_figures(const struct timing *timing);

/* Whether the medians differ by more than the runs themselves scatter. */
bool timing_differs(const struct timing_figures *now, const struct timing_figures *before);

/* "2.10× faster", "12% slower", or "within the noise" */
struct label timing_change_text(const struct timing_figures *now,
                                const struct timing_figures *before);

/* Counts the warm launches into `count` equal bins from the fastest up, and returns where they
 * end. Outliers beyond that go into the last. */
uint64_t timing_histogram(const struct timing *timing, uint64_t *bins, size_t count);

#endif
