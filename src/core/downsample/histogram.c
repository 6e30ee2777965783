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

static size_t common_divisor(size_t a, size_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

void tally_renew(struct tally *tally, const struct series *series)
{
    tally->series = *series;
    tally->count = series->contents.buffer->count;
    tally->stretches = (tally->count - 1) / SPAN_LENGTH + 1;
    tally->next = tally->counted = 0;
    tally->keeps_bars = true;
    /* Steps of the golden ratio spread evenly at every stage, and these reach each stretch once. */
    tally->stride = (size_t)((double)tally->stretches * 0.6180339887) + 1;
    while (common_divisor(tally->stride, tally->stretches) != 1)
        tally->stride--;
    memset(tally->counting, 0, (tally->range.count + EXTRA_BARS) * sizeof *tally->counting);
}

void tally_start(struct tally *tally, const struct series *series, const struct bar_range *range)
{
    enum { FIRST_STRETCHES = 16 };
    tally_free(tally);
    tally->range = *range;
    tally->bars = xcalloc(range->count + EXTRA_BARS, sizeof *tally->bars);
    tally->counting = xcalloc(range->count + EXTRA_BARS, sizeof *tally->counting);
    tally_renew(tally, series);
    tally->keeps_bars = false;
    tally_advance(tally, (size_t)FIRST_STRETCHES * SPAN_LENGTH);
}

static void count_stretch(struct tally *tally, size_t first, size_t end)
{
    const struct series *series = &tally->series;
    const size_t below = tally->range.count + BAR_BELOW;
    const size_t above = tally->range.count + BAR_ABOVE;
    struct span span;
    bool changed[SPAN_LENGTH];
    size_t wrong = series_next_mismatch(series, first, end);
    series_load(series, first, end - first, &span);
    series_changes(series, first, end - first, changed);
    for (size_t i = first; i < end; i++) {
        double value = span.reals[i - first];
        size_t at = bar_for(&tally->range, value);
        struct bar *bar = &tally->counting[at];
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
    tally->counted += end - first;
}

bool tally_advance(struct tally *tally, size_t effort)
{
    const size_t count = tally->count;
    for (size_t spent = 0; spent < effort && tally->counted < count; spent += SPAN_LENGTH) {
        count_stretch(tally, tally->next * SPAN_LENGTH,
                      MIN((tally->next + 1) * SPAN_LENGTH, count));
        tally->next += tally->stride;
        tally->next -= tally->next >= tally->stretches ? tally->stretches : 0;
    }
    if (tally->counted < count && tally->keeps_bars)
        return false;
    double scale = (double)count / (double)MAX(tally->counted, 1);
    for (size_t i = 0; i < tally->range.count + EXTRA_BARS; i++) {
        tally->bars[i] = tally->counting[i];
        tally->bars[i].count = (size_t)((double)tally->counting[i].count * scale);
        tally->bars[i].unchanged = (size_t)((double)tally->counting[i].unchanged * scale);
    }
    return tally->counted == count;
}

double tally_progress(const struct tally *tally)
{
    return (double)tally->counted / (double)tally->count;
}

void tally_free(struct tally *tally)
{
    free(tally->bars);
    free(tally->counting);
    *tally = (struct tally){0};
}
