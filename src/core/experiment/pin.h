/* Guesses depend on the device. To run the very same launch on another, they are written into the
 * experiment as if the user had set them. */
#ifndef CLEXPLORE_EXPERIMENT_PIN_H
#define CLEXPLORE_EXPERIMENT_PIN_H

#include "core/experiment/experiment.h"
#include "core/plan/plan.h"

void pin_guesses(struct experiment *experiment, const struct plan *plan);

#endif
