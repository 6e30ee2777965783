/* Guesses depend on the device. To run the very same launch on another, they are written into the
 * experiment as if the user had set them. */
#ifndef CLEXPLORE_MODEL_PIN_H
#define CLEXPLORE_MODEL_PIN_H

#include "model/experiment.h"
#include "model/plan.h"

void pin_guesses(struct experiment *experiment, const struct plan *plan);

#endif
