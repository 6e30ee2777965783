#include "core/tuning/effects.h"

#include <math.h>
#include <stdlib.h>

#define SMALLEST_RATIO 1.03 /* as for any two times */
enum { ROUNDS = 40 };

/* One value of a key. */
struct level {
    size_t trials;
    double term; /* the logarithm of its factor */
    double change;
};

/* Gives one key's values half of what is still unexplained. With all of it, the first of two keys
 * that always change together would take the other's share. */
static void fit_axis(struct level *levels, size_t level_count, size_t axis,
                     const struct trial *trials, double *rests, size_t count)
{
    for (size_t v = 0; v < level_count; v++)
        levels[v].change = 0;
    for (size_t i = 0; i < count; i++) {
        struct level *level = &levels[trials[i].point[axis]];
        level->change += rests[i] / (double)(2 * level->trials);
    }
    for (size_t v = 0; v < level_count; v++)
        levels[v].term += levels[v].change;
    for (size_t i = 0; i < count; i++)
        rests[i] -= levels[trials[i].point[axis]].change;
}

static struct effect effect_of(const struct level *levels, size_t level_count, size_t axis,
                               coordinate tried, double doubt)
{
    struct effect effect = {axis, 1, tried, tried};
    for (size_t v = 0; v < level_count; v++) {
        if (levels[v].trials && levels[v].term < levels[effect.best].term)
            effect.best = (coordinate)v;
        if (levels[v].trials && levels[v].term > levels[effect.worst].term)
            effect.worst = (coordinate)v;
    }
    effect.ratio = exp(levels[effect.worst].term - levels[effect.best].term);
    double error = doubt * sqrt(1 / (double)levels[effect.best].trials +
                                1 / (double)levels[effect.worst].trials);
    effect.is_clear = effect.ratio > SMALLEST_RATIO && log(effect.ratio) > error;
    return effect;
}

static int compare_effects(const void *a, const void *b)
{
    const struct effect *first = a;
    const struct effect *second = b;
    if (first->is_clear != second->is_clear)
        return first->is_clear ? -1 : 1;
    if (first->ratio != second->ratio)
        return first->ratio > second->ratio ? -1 : 1;
    return (first->axis > second->axis) - (first->axis < second->axis);
}

struct effects effects_measure(struct pool *pool, const struct axes *axes,
                               const struct trial *trials, size_t count)
{
    struct pool scratch = {0};
    struct level **levels = pool_alloc(&scratch, axes->count, sizeof(struct level *));
    double *rests = pool_alloc(&scratch, count, sizeof *rests);
    struct effects effects = {pool_alloc(pool, axes->count, sizeof *effects.items), 0};
    size_t factors = 1;
    for (size_t a = 0; a < axes->count; a++) {
        size_t seen = 0;
        levels[a] = pool_alloc(&scratch, axes->items[a].values.count, sizeof(struct level));
        for (size_t i = 0; i < count; i++)
            seen += !levels[a][trials[i].point[a]].trials++;
        if (seen > 1) {
            factors += seen - 1;
            effects.items[effects.count++].axis = a;
        }
    }
    if (effects.count < 2 || count <= factors)
        effects.count = 0;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(trials[i].time + 1) / (double)count;
    for (size_t i = 0; i < count; i++)
        rests[i] = log(trials[i].time + 1) - mean;
    for (size_t round = 0; round < ROUNDS * effects.count; round++) {
        size_t a = effects.items[round % effects.count].axis;
        fit_axis(levels[a], axes->items[a].values.count, a, trials, rests, count);
    }
    double variance = 0;
    for (size_t i = 0; effects.count && i < count; i++)
        variance += rests[i] * rests[i] / (double)(count - factors);
    /* Close to Student's t for 99%: few spare trials say little about the variance. */
    double doubt = effects.count ? sqrt(variance) * (2.5 + 10 / (double)(count - factors)) : 0;
    for (size_t i = 0; i < effects.count; i++) {
        size_t a = effects.items[i].axis;
        effects.items[i] =
            effect_of(levels[a], axes->items[a].values.count, a, trials[0].point[a], doubt);
    }
    qsort(effects.items, effects.count, sizeof *effects.items, compare_effects);
    pool_free(&scratch);
    return effects;
}
