/* What the pictures of a buffer share: its range, its layout, marks and axes. */
#ifndef CLEXPLORE_BUFFER_PICTURE_H
#define CLEXPLORE_BUFFER_PICTURE_H

#include "ui/buffer/view.h"

enum { ROOMY = 12 }; /* lines, from which on there is room for rulers and figures */

/* The finite values that a picture spans. */
struct range {
    double low, high;
};

/* Of one lane of all elements, or of some; and of the same buffer beside it, to share one scale. */
struct range picture_range(const struct buffer_view *view, size_t lane);
struct range picture_range_within(const struct buffer_view *view, size_t lane, size_t first,
                                  size_t length);
struct range range_join(struct range a, struct range b);
double range_fraction(struct range range, double value); /* from 0 to 1 */
double range_value(struct range range, double fraction);

/* Whether the buffer has no rows of its own, and so wraps like text. */
bool picture_wraps(const struct buffer_view *view);
struct slice_layout picture_slices(const struct buffer_view *view);
size_t picture_lane(const struct buffer_view *view);
bool picture_is_whole(const struct buffer_view *view); /* whether that lane holds integers */
bool picture_is_in_colour(const struct buffer_view *view);

/* Moves the cursor to `notable`, if it is to snap and there is such an element. */
void picture_snap(struct buffer_view *view, size_t notable);

/* A short form of a value, with digits enough to tell it from one that is `step` away, or from the
 * rest of a range. */
struct label picture_number(double value, double step);
struct label range_label(struct range range, double value);

/* The sign for the most serious of some traits, or NULL; and the colour that goes with it. */
const char *fault_sign(unsigned traits);
struct pixel fault_pixel(unsigned traits);

/* Where a window of `length` in `total` starts, so that it holds `cursor`. It stays if it can, and
 * centres on the cursor if it cannot or if its length is new. */
size_t window_follow(size_t start, size_t old_length, size_t length, size_t total, size_t cursor);

/* The least of 1, 2, 5, 10, 0.5 and the like from `least` up. */
double round_real(double least, bool is_whole);

/* Centres `text` on column `x` of a chart's lower axis, unless it would touch the label before or
 * lie under the cursor's column. */
void axis_label(struct pen *pen, int x, const char *text, int cursor);
void axis_cursor(const struct buffer_view *view, struct pen axis, int x);

/* The label for one of `lines` lines that span a range from the bottom up: its two ends, and round
 * values between them. Empty for the other lines. */
struct label tick_label(struct range range, bool is_whole, int line, int lines);

/* What is left of `area` beside the labels of a chart's upright axis, and above its lower axis. */
struct rect chart_inside(struct rect area, struct range range, bool is_whole,
                         int least_label_width);
void chart_draw_axes(struct rect area, struct rect inside, struct range range, bool is_whole);

#endif
