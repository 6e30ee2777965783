/* Kernels under the roof of what a device can do: GFLOPS against operations per byte. */
#ifndef CLEXPLORE_WIDGETS_ROOFLINE_H
#define CLEXPLORE_WIDGETS_ROOFLINE_H

#include "core/plan/peaks.h"
#include "ui/terminal/canvas.h"

/* Takes the rows of `area` from `top` on, which may be outside it, and returns how many. A kernel
 * shows if its rates and both limits are known. Several kernels are numbered. */
int roofline_draw(struct rect area, int top, const struct roofline *places, size_t count);

#endif
