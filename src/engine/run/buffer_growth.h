/* A buffer whose size was only guessed is made larger when the kernel goes past its end. */
#ifndef CLEXPLORE_RUN_BUFFER_GROWTH_H
#define CLEXPLORE_RUN_BUFFER_GROWTH_H

#include "core/diagnose/diagnose.h"
#include "core/resolve/resolve.h"

/* A zeroed one is empty. */
struct growths {
    struct pool pool;
    struct growth *items; /* for resolving */
    size_t count;
    struct growth_reason *reasons; /* beside the items */
};

/* Grows the guessed buffers that a run overran, unless it also overran one that the user sized.
 * Returns whether any has grown. */
bool growths_learn(struct growths *growths, const struct finished_run *run,
                   const struct device *device);
void growths_report(const struct growths *growths, const struct plan *plan,
                    struct findings *findings);
void growths_free(struct growths *growths);

#endif
