#include "core/plan/timing.h"

#include <stdlib.h>

/* With fewer runs the spread says nothing; and clocks and caches alone move a time by a few
 * percent. */
enum { FEWEST_RUNS = 5, NOISE_FLOOR_PERCENT = 3 };

static int compare_times(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

struct timing_figures timing_figures(const struct timing *timing)
{
    struct pool scratch = {0};
    size_t count = MAX(timing->warm_count, 1);
    uint64_t *sorted = pool_copy(&scratch, timing->warm_count ? timing->warm : &timing->first,
                                 count, sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_times);
    struct timing_figures figures = {.min = sorted[0],
                                     .median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                                     .max = sorted[count - 1],
                                     .spread = sorted[count - 1 - count / 4] - sorted[count / 4],
                                     .runs = count};
    pool_free(&scratch);
    return figures;
}

bool timing_differs(const struct timing_figures *now, const struct timing_figures *before)
{
    uint64_t slower = MAX(now->median, before->median);
    uint64_t gap = slower - MIN(now->median, before->median);
    if (MIN(now->runs, before->runs) < FEWEST_RUNS)
        return gap > slower / 2;
    return gap > now->spread + before->spread && gap > slower * NOISE_FLOOR_PERCENT / 100;
}

struct label timing_change_text(const struct timing_figures *now,
                                const struct timing_figures *before)
{
    if (!timing_differs(now, before))
        return label_format("%s", MIN(now->runs, before->runs) < FEWEST_RUNS
                                      ? "too few runs to tell"
                                      : "within the noise");
    double ratio =
        (double)MAX(now->median, before->median) / (double)MAX(MIN(now->median, before->median), 1);
    return label_format("%s× %s", units_figure(ratio).text,
                        now->median < before->median ? "faster" : "slower");
}

uint64_t timing_histogram(const struct timing *timing, uint64_t *bins, size_t count)
{
    struct timing_figures figures = timing_figures(timing);
    uint64_t end = MIN(figures.max, figures.median + 3 * figures.spread);
    for (size_t bin = 0; bin < count; bin++)
        bins[bin] = 0;
    for (size_t i = 0; count && i < timing->warm_count; i++) {
        double place = (double)(timing->warm[i] - figures.min) / (double)(end - figures.min + 1);
        bins[(size_t)MIN(place * (double)count, (double)(count - 1))]++;
    }
    return end;
}
