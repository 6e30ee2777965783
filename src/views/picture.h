/* What the pictures of a buffer share: its range, its layout, marks, rulers and legends. */
#ifndef CLEXPLORE_VIEWS_PICTURE_H
#define CLEXPLORE_VIEWS_PICTURE_H

#include "views/table.h"

enum { ROOMY = 12 }; /* lines, from which on there is room for rulers and figures */

/* The finite values that a picture spans. */
struct range {
    double low, high;
};

/* picture.c */

/* Of some components of the whole buffer, and of the same buffer beside it. */
struct range picture_range(const struct scene *scene, size_t first, size_t count);
double range_fraction(struct range range, double value); /* from 0 to 1 */
double range_value(struct range range, double fraction);

struct mosaic picture_mosaic(const struct buffer_view *view, const struct table *table);
size_t picture_lane(const struct scene *scene);
bool picture_is_in_colour(const struct buffer_view *view, const struct table *table);

/* The component that shows; empty if all do. */
const char *picture_lane_name(const struct buffer_view *view, const struct table *table);

/* A short form of a value; exact if it is whole and not huge. */
struct label picture_number(double value);

/* The sign for the most alarming of some traits, or NULL; and the colour that goes with it. */
const char *alarm_sign(unsigned traits);
struct pixel alarm_pixel(unsigned traits);

/* Where a window of `length` in `total` starts, so that it holds `cursor`. It stays if it can, and
 * centres on the cursor if it cannot or if its length is new. */
size_t window_follow(size_t start, size_t old_length, size_t length, size_t total, size_t cursor);

/* Writes `text` from column `x` of the pen's line, unless it would touch what came before. */
void ruler_label(struct pen *pen, int x, const char *text);

/* Draws the two axes of a chart with the labels of its upright one, and returns what is left. The
 * lower axis is the line below that, and takes ruler labels. */
struct rect chart_axes(struct rect area, struct range range, bool is_whole, int least_label_width);

/* legend.c */

/* What the colours and signs of a heat map or an image mean. */
struct legend {
    const struct table *table;
    struct range range;
    enum colour_map map;
    bool is_rgb;
    unsigned traits; /* of all that shows */
    bool has_unchanged, has_shared;
    size_t shrink_x, shrink_y;
};

enum { LEGEND_WIDTH = 13 };

void legend_draw_upright(const struct legend *legend, struct rect area);
void legend_draw_along(const struct legend *legend, struct pen *pen);

#endif
