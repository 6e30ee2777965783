/* The order of a sweep's variants, and which of them can be told apart. */
#include "engine/jobs/sweep.h"

#include <math.h>
#include <stdlib.h>

static int compare_variants(const void *a, const void *b)
{
    const struct variant *first = *(const struct variant *const *)a;
    const struct variant *second = *(const struct variant *const *)b;
    if (first->result.is_ok != second->result.is_ok)
        return first->result.is_ok ? -1 : 1;
    if (first->result.time.median != second->result.time.median)
        return first->result.time.median < second->result.time.median ? -1 : 1;
    return (first > second) - (first < second);
}

struct trial sweep_trial(const struct variant *variant)
{
    return (struct trial){variant->point,
                          variant->result.is_ok ? (double)variant->result.time.median : INFINITY};
}

void sweep_rank(struct sweep *sweep)
{
    struct pool *pool = &sweep->ranking_pool;
    pool_free(pool);
    sweep->ranking = pool_alloc(pool, sweep->variant_count, sizeof(const struct variant *));
    struct trial *trials = pool_alloc(pool, sweep->variant_count, sizeof *trials);
    size_t right_count = 0;
    sweep->done_count = 0;
    for (size_t i = 0; i < sweep->variant_count; i++) {
        if (sweep->variants[i].is_done)
            sweep->ranking[sweep->done_count++] = &sweep->variants[i];
        if (sweep->variants[i].result.is_ok)
            trials[right_count++] = sweep_trial(&sweep->variants[i]);
    }
    qsort(sweep->ranking, sweep->done_count, sizeof(const struct variant *), compare_variants);
    sweep->effects = effects_measure(pool, &sweep->axes, trials, right_count);
}

const struct variant *sweep_best(const struct sweep *sweep)
{
    return sweep->done_count && sweep->ranking[0]->result.is_ok ? sweep->ranking[0] : NULL;
}

/* On a busy machine a slow variant's spread can exceed its whole time. That does not make it fast.
 */
static struct timing_figures time_beside(const struct variant *variant, const struct variant *best)
{
    struct timing_figures time = variant->result.time;
    if (time.min / 2 > best->result.time.median)
        time.spread = 0;
    return time;
}

struct label sweep_standing(const struct sweep *sweep, const struct variant *variant)
{
    const struct variant *best = sweep_best(sweep);
    struct timing_figures time = time_beside(variant, best);
    return variant == best ? label_format("fastest")
                           : timing_change_text(&time, &best->result.time);
}

bool sweep_is_tied(const struct sweep *sweep, const struct variant *variant)
{
    const struct variant *best = sweep_best(sweep);
    if (!variant->result.is_ok || variant == best)
        return false;
    struct timing_figures time = time_beside(variant, best);
    return !timing_differs(&time, &best->result.time) || (variant->rounds && !best->rounds);
}

size_t sweep_tie_count(const struct sweep *sweep)
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->done_count; i++)
        count += sweep_is_tied(sweep, sweep->ranking[i]);
    return count;
}

bool sweep_is_too_short(const struct sweep *sweep)
{
    enum { WAKING_NS = 10000 };
    const struct variant *best = sweep_best(sweep);
    return best && best->result.time.median < WAKING_NS;
}
