/* Drawing. All is clipped, and any bytes are safe: control characters are shown, not obeyed. */
#ifndef CLEXPLORE_TERMINAL_CANVAS_H
#define CLEXPLORE_TERMINAL_CANVAS_H

#include "ui/terminal/layout.h"
#include "ui/terminal/theme.h"

/* Writes along one line, from left to right. */
struct pen {
    int x, y;
    int left, right;  /* it draws only in [left, right) */
    bool is_selected; /* all that it draws takes the selection's style */
    bool has_tab_stops;
    int origin; /* of the tab stops */
};

struct rect canvas_size(void);
void canvas_begin(void);
void canvas_place_cursor(int x, int y);
void canvas_end(void);

void canvas_fill(struct rect area, enum style style);

/* A heavy frame marks the focus, so that it shows without colour too. */
void canvas_frame(struct rect area, bool focused);

/* A thumb on a frame's right side, if there is more than what is shown. */
void canvas_scrollbar(struct rect frame, size_t first, size_t shown, size_t count);

/* A pen outside the area draws nothing. */
struct pen pen_on(struct rect area, int row);
void pen_write(struct pen *pen, enum style style, const char *text);
void pen_write_part(struct pen *pen, enum style style, const char *text, size_t length);
void pen_format(struct pen *pen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);

/* In colours that no theme names; see terminal_use_look. */
void pen_write_in(struct pen *pen, struct look look, const char *text);

/* Exactly `width` columns, padded, or cut with an ellipsis. */
void pen_cell(struct pen *pen, enum style style, const char *text, int width);
void pen_cell_right(struct pen *pen, enum style style, const char *text, int width);

/* The rest of the line, cut with an ellipsis if it does not fit. */
void pen_finish(struct pen *pen, enum style style, const char *text);

/* Writes at the right end, and takes that room from the pen. */
void pen_write_at_end(struct pen *pen, enum style style, const char *text);
void pen_bar(struct pen *pen, enum style style, double fraction, int width);
void pen_sparkline(struct pen *pen, enum style style, const uint64_t *values, size_t count);
int pen_room(const struct pen *pen);

int text_width(const char *text);

/* For a line that is drawn with tab stops: the width of its first `length` bytes, and how many of
 * those fit into `width`. */
int text_line_width(const char *line, size_t length);
size_t text_line_fitting(const char *line, size_t length, int width);

/* The end of `text`, behind an ellipsis if it is wider than `width`. */
const char *text_tail(struct pool *pool, const char *text, int width);

/* Breaks at blanks where it can, and at every \n. */
struct strings text_wrap(struct pool *pool, const char *text, int width);

/* Draws wrapped text from the top of `area`, and cuts the lines that it used off it. */
void canvas_paragraph(struct rect *area, enum style style, const char *text);

#endif
