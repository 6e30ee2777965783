/* Which key matters most. Each time is explained as a product with one factor for each key's value.
 * So a key does not get the credit for another one that was mostly tried together with it. */
#ifndef CLEXPLORE_TUNING_EFFECTS_H
#define CLEXPLORE_TUNING_EFFECTS_H

#include "core/tuning/time_model.h"

struct effect {
    size_t axis;
    double ratio; /* on average, its worst value takes so many times as long as its best */
    coordinate best, worst;
    bool is_clear; /* larger than what the factors leave unexplained could make it by chance */
};

/* The clear ones first, and then by size. A key is left out if the trials have only one of its
 * values. */
struct effects {
    struct effect *items;
    size_t count;
};

/* All times must be finite. None unless two keys vary, and the trials outnumber the factors. */
struct effects effects_measure(struct pool *pool, const struct axes *axes,
                               const struct trial *trials, size_t count);

#endif
