/* The heat map and the image: grid_layout.c places their elements, and grid.c draws them. */
#ifndef CLEXPLORE_BUFFER_GRID_H
#define CLEXPLORE_BUFFER_GRID_H

#include "ui/buffer/picture.h"

enum { LEGEND_WIDTH = 13 };

/* A heat map or an image, as it is laid out. It lies in the panel's pool. */
struct picture {
    const struct buffer_view *view;
    const struct viewport *viewport;
    struct grid grid;   /* what shows */
    struct rect legend; /* empty if it goes on the caption's line */
    bool legend_is_upright;
    int ruler_width; /* 0 without rulers */

    struct range range;
    enum colour_map map;
    struct tile *tiles;
    unsigned traits; /* of all that shows */
    bool is_rgb, has_unchanged, has_shared, has_values;
    int joint;            /* empty pixels between cells, so that equal ones show apart */
    bool is_mostly_wrong; /* then red would hide the picture, and ! alone marks it */
};

/* Zooms and scrolls the view's viewport to the cursor. False if there is no room. */
bool grid_lay_out(struct buffer_view *view, struct picture *picture);
void grid_draw_rulers(const struct picture *picture);
void legend_draw(const struct picture *picture);

/* The line of the picture that runs through the middle of a row of bins. */
int grid_line(const struct viewport *viewport, size_t row);

void grid_move(struct buffer_view *view, enum motion motion);
void grid_click(struct buffer_view *view, int x, int y);

#endif
