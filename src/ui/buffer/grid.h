/* Where the elements of a heat map or an image go; grid.c gives them their look. */
#ifndef CLEXPLORE_BUFFER_GRID_H
#define CLEXPLORE_BUFFER_GRID_H

#include "ui/buffer/picture.h"

struct grid_layout {
    struct grid grid;   /* what shows; the rest is in the view's viewport */
    struct rect legend; /* empty if it goes on the caption's line */
    bool legend_is_upright;
    int ruler_width; /* 0 without rulers */
};

/* Zooms and scrolls the view's viewport to the cursor. False if there is no room. */
bool grid_lay_out(struct buffer_view *view, struct grid_layout *layout);
void grid_draw_rulers(const struct buffer_view *view, const struct grid_layout *layout);

/* The line of the picture that runs through the middle of a row of bins. */
int grid_line(const struct viewport *viewport, size_t row);

void grid_move(struct buffer_view *view, enum motion motion);
void grid_click(struct buffer_view *view, int x, int y);

#endif
