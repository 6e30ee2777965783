/* A framed area to draw in, and lists of one line an item in it. */
#ifndef CLEXPLORE_TERMINAL_PANEL_H
#define CLEXPLORE_TERMINAL_PANEL_H

#include "ui/terminal/canvas.h"
#include "ui/terminal/scroller.h"

struct panel {
    struct rect frame, inside;
    struct pen title, remark; /* on the frame's top and bottom edges */
    bool has_focus;
    struct pool *pool; /* lasts until the next layout */
    const char *hint;  /* for the status line, if it has the focus; or NULL */
};

struct panel panel_in(struct rect frame, bool has_focus, struct pool *pool);

/* A pen for row `index` of a list, marked if the cursor is on it. */
struct pen list_pen(const struct panel *panel, const struct scroller *list, size_t index);
/* The same, but without the focus no row is marked. */
struct pen list_pen_if_focused(const struct panel *panel, const struct scroller *list,
                               size_t index);
void list_scrollbar(const struct panel *panel, const struct scroller *list);

#endif
