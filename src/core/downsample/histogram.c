#include "core/downsample/histogram.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t bar_for(const struct bar_range *range, double value)
{
    if (!isfinite(value))
        return range->count + BAR_NOT_FINITE;
    if (value < range->low)
        return range->count + BAR_BELOW;
    double place = (value / 2 - range->low / 2) / range->step * 2; /* halves cannot overflow */
    return place < (double)range->count ? (size_t)place : range->count + BAR_ABOVE;
}

void histogram_renew(struct histogram *histogram, const struct series *series)
{
    histogram->series = *series;
    histogram->count = series->contents.buffer->count;
    histogram->stretches = (histogram->count - 1) / SPAN_LENGTH + 1;
    histogram->next = histogram->counted = 0;
    histogram->keeps_bars = true;
    /* Steps of the golden ratio spread evenly at every stage, and these reach each stretch once. */
    histogram->stride = (size_t)((double)histogram->stretches * 0.6180339887) + 1;
    while (size_common_divisor(histogram->stride, histogram->stretches) != 1)
        histogram->stride--;
    memset(histogram->counting, 0,
           (histogram->range.count + EXTRA_BARS) * sizeof *histogram->counting);
}

void histogram_start(struct histogram *histogram, const struct series *series,
                     const struct bar_range *range)
{
    enum { FIRST_STRETCHES = 16 };
    histogram_free(histogram);
    histogram->range = *range;
    histogram->bars = xcalloc(range->count + EXTRA_BARS, sizeof *histogram->bars);
    histogram->counting = xcalloc(range->count + EXTRA_BARS, sizeof *histogram->counting);
    histogram_renew(histogram, series);
    histogram->keeps_bars = false;
    histogram_advance(histogram, (size_t)FIRST_STRETCHES * SPAN_LENGTH);
}

static void count_stretch(struct histogram *histogram, size_t first, size_t end)
{
    const struct series *series = &histogram->series;
    const size_t below = histogram->range.count + BAR_BELOW;
    const size_t above = histogram->range.count + BAR_ABOVE;
    struct span span;
    bool changed[SPAN_LENGTH];
    size_t wrong = series_next_mismatch(series, first, end);
    series_load(series, first, end - first, &span);
    series_changes(series, first, end - first, changed);
    for (size_t i = first; i < end; i++) {
        double value = span.reals[i - first];
        size_t at = bar_for(&histogram->range, value);
        struct bar *bar = &histogram->counting[at];
        if (!bar->count++ || (at == below   ? value > bar->value
                              : at == above ? value < bar->value
                                            : i < bar->element)) {
            bar->element = i;
            bar->value = value;
        }
        bar->unchanged += !changed[i - first];
        bar->mismatches += i == wrong;
        if (i == wrong)
            wrong = series_next_mismatch(series, i + 1, end);
    }
    histogram->counted += end - first;
}

bool histogram_advance(struct histogram *histogram, size_t effort)
{
    const size_t count = histogram->count;
    for (size_t spent = 0; spent < effort && histogram->counted < count; spent += SPAN_LENGTH) {
        count_stretch(histogram, histogram->next * SPAN_LENGTH,
                      MIN((histogram->next + 1) * SPAN_LENGTH, count));
        histogram->next = (histogram->next + histogram->stride) % MAX(histogram->stretches, 1);
    }
    if (histogram->counted < count && histogram->keeps_bars)
        return false;
    double scale = (double)count / (double)MAX(histogram->counted, 1);
    for (size_t i = 0; i < histogram->range.count + EXTRA_BARS; i++) {
        histogram->bars[i] = histogram->counting[i];
        histogram->bars[i].count = (size_t)((double)histogram->counting[i].count * scale);
        histogram->bars[i].unchanged = (size_t)((double)histogram->counting[i].unchanged * scale);
    }
    return histogram->counted == count;
}

double histogram_progress(const struct histogram *histogram)
{
    return (double)histogram->counted / (double)histogram->count;
}

void histogram_free(struct histogram *histogram)
{
    free(histogram->bars);
    free(histogram->counting);
    *histogram = (struct histogram){0};
}
