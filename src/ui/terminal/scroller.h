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
    MOTION_LAST
};

struct scroller {
    size_t cursor, top;
    size_t count, height; /* as last fitted */
};

/* Each draw tells how long the list is and how much of it shows. */
void scroller_fit(struct scroller *scroller, size_t count, int height);

/* For text without a cursor: the window itself moves. */
void scroller_fit_page(struct scroller *scroller, size_t count, int height);
void scroller_move(struct scroller *scroller, enum motion motion);

/* Moves the window as little as it must to show the lines [first, last]. */
void scroller_reveal(struct scroller *scroller, size_t first, size_t last);

#endif
