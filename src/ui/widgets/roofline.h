/* Kernels under the roof of what a device can do: GFLOPS against operations per byte. */
#ifndef CLEXPLORE_WIDGETS_ROOFLINE_H
#define CLEXPLORE_WIDGETS_ROOFLINE_H

#include "core/plan/peaks.h"
#include "ui/terminal/canvas.h"

enum { ROOFLINE_ROWS = 9 };

/* Whether both its own rates and both limits are known. */
bool roofline_shows(const struct roofline *place);
/* Takes the rows of `area` from `top` on, which may be outside it. Several kernels are numbered. */
void roofline_draw(struct rect area, int top, const struct roofline *places, size_t count);

#endif
