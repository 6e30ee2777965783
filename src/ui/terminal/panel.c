#include "ui/terminal/panel.h"

struct panel panel_in(struct rect frame, bool has_focus, struct pool *pool)
{
    struct rect edges = rect_inset(frame, 1, 0);
    return (struct panel){frame,
                          rect_inset(frame, 1, 1),
                          pen_on(edges, 0),
                          pen_on(edges, frame.height > 1 ? frame.height - 1 : -1),
                          has_focus,
                          pool};
}

struct pen list_pen(const struct panel *panel, const struct scroller *list, size_t index)
{
    struct pen pen = pen_on(panel->inside, (int)(index - list->top));
    if (index == list->cursor && panel->has_focus) {
        pen.is_selected = true;
        canvas_fill((struct rect){pen.x, pen.y, pen_room(&pen), 1}, STYLE_SELECTION);
    } else if (index == list->cursor && pen_room(&pen)) {
        struct pen margin = {pen.x - 1, pen.y, pen.x - 1, pen.x, false};
        pen_write(&margin, STYLE_FOCUS, "▸");
    }
    return pen;
}

struct pen list_pen_if_focused(const struct panel *panel, const struct scroller *list, size_t index)
{
    return panel->has_focus ? list_pen(panel, list, index)
                            : pen_on(panel->inside, (int)(index - list->top));
}

void list_scrollbar(const struct panel *panel, const struct scroller *list)
{
    canvas_scrollbar(panel->frame, list->top, list->height, list->count);
}
