/* Turns the layer's recipe of a program into files that need nothing outside their folder. */
#ifndef CLEXPLORE_CAPTURE_RECIPE_H
#define CLEXPLORE_CAPTURE_RECIPE_H

#include "core/experiment/experiment.h"

/* Writes the sources and headers into `folder`, and gives an experiment that builds them. It must
 * be freed either way. Returns NULL, or else why the program cannot be kept. */
const char *recipe_unpack(struct pool *pool, const char *recipe, const char *folder,
                          struct experiment *experiment);

#endif
