/* Predicts how fast a variant will be, from those that were timed: a Gaussian process. Variants
 * that differ in few keys are taken to have similar times. It learns how much each key counts. */
#ifndef CLEXPLORE_TUNING_TIME_MODEL_H
#define CLEXPLORE_TUNING_TIME_MODEL_H

#include "core/tuning/axis.h"

/* Its work grows with the cube of this. */
enum { MODEL_MOST_TRIALS = 128 };

struct trial {
    const coordinate *point;
    double time; /* infinite for a variant that failed */
};

struct time_model;

/* It lives in the pool. */
struct time_model *time_model_create(struct pool *pool, const struct axes *axes);

/* `trials` are sorted, the fastest first. Each call also refines the weights of a few keys. */
void time_model_fit(struct time_model *model, const struct trial *trials, size_t count);

/* How much it is expected to gain on the fastest so far. Both a good and an unsure prediction make
 * that large. */
double time_model_promise(const struct time_model *model, const coordinate *point);

#endif
