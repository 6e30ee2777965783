/* Rectangles, and ways to cut them up. No size ever becomes negative. */
#ifndef CLEXPLORE_TERMINAL_LAYOUT_H
#define CLEXPLORE_TERMINAL_LAYOUT_H

#include <stdbool.h>

struct rect {
    int x, y, width, height;
};

/* Each cuts a strip off `rest`, as far as there is room, and returns the strip. */
struct rect rect_cut_top(struct rect *rest, int height);
struct rect rect_cut_bottom(struct rect *rest, int height);
struct rect rect_cut_left(struct rect *rest, int width);

struct rect rect_inset(struct rect rect, int sideways, int upright);
struct rect rect_centred(struct rect within, int width, int height);
bool rect_holds(struct rect rect, int x, int y);
bool rect_is_empty(struct rect rect);

#endif
