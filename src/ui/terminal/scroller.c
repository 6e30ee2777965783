#include "ui/terminal/scroller.h"

#include "base/memory.h"

bool motion_is_forwards(enum motion motion)
{
    return motion == MOTION_DOWN || motion == MOTION_PAGE_DOWN || motion == MOTION_LAST ||
           motion == MOTION_RIGHT;
}

void scroller_reveal(struct scroller *scroller, size_t first, size_t last)
{
    if (last >= scroller->top + scroller->height)
        scroller->top = last + 1 - scroller->height;
    scroller->top = MIN(scroller->top, first);
}

void scroller_fit(struct scroller *scroller, size_t count, int height)
{
    scroller->count = count;
    scroller->height = (size_t)MAX(height, 1);
    scroller->cursor = MIN(scroller->cursor, MAX(count, 1) - 1);
    scroller->top = MIN(scroller->top, count - MIN(count, scroller->height));
    scroller_reveal(scroller, scroller->cursor, scroller->cursor);
}

void scroller_fit_page(struct scroller *scroller, size_t count, int height)
{
    scroller->height = (size_t)MAX(height, 1);
    scroller->count = count - MIN(count, scroller->height) + 1;
    scroller->top = scroller->cursor = MIN(scroller->cursor, scroller->count - 1);
}

bool scroller_move(struct scroller *scroller, enum motion motion)
{
    if (motion == MOTION_NONE || motion >= MOTION_LEFT)
        return false;
    size_t last = MAX(scroller->count, 1) - 1;
    size_t distance = motion == MOTION_UP || motion == MOTION_DOWN ? 1 : scroller->height;
    if (motion == MOTION_FIRST || motion == MOTION_LAST)
        distance = MAX(last, scroller->cursor);
    if (!motion_is_forwards(motion))
        scroller->cursor -= MIN(distance, scroller->cursor);
    else
        scroller->cursor = MIN(scroller->cursor + distance, last);
    return true;
}

bool scroller_click(struct scroller *scroller, int row)
{
    size_t old = scroller->cursor;
    scroller->cursor = scroller->top + (size_t)MAX(row, 0);
    return scroller->cursor == old;
}

size_t scroller_end(const struct scroller *scroller)
{
    return MIN(scroller->count, scroller->top + scroller->height);
}
