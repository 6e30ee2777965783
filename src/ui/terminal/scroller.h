/* A cursor in a list, and the window that follows it. */
#ifndef CLEXPLORE_TERMINAL_SCROLLER_H
#define CLEXPLORE_TERMINAL_SCROLLER_H

#include <stdbool.h>
#include <stddef.h>

enum motion {
    MOTION_NONE,
    MOTION_UP,
    MOTION_DOWN,
    MOTION_PAGE_UP,
    MOTION_PAGE_DOWN,
    MOTION_FIRST,
    MOTION_LAST,
    MOTION_LEFT,
    MOTION_RIGHT
};

bool motion_is_forwards(enum motion motion);

struct scroller {
    size_t cursor, top;
    size_t count, height; /* as last fitted */
};

/* Each layout tells how long the list is and how much of it shows. */
void scroller_fit(struct scroller *scroller, size_t count, int height);

/* For text without a cursor: the window itself moves. */
void scroller_fit_page(struct scroller *scroller, size_t count, int height);

/* Returns whether the motion is one along a list. */
bool scroller_move(struct scroller *scroller, enum motion motion);
/* Puts the cursor on that row of the window. Returns whether it was there already. */
bool scroller_click(struct scroller *scroller, int row);
/* One past the last item of a list that shows. */
size_t scroller_end(const struct scroller *scroller);

/* Moves the window as little as it must to show the lines [first, last]. */
void scroller_reveal(struct scroller *scroller, size_t first, size_t last);

#endif
