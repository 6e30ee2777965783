#include "ui/shell/arrangement.h"

enum {
    FRAME_ROWS = 2,
    BENCH_ROWS = 10,
    SMALL_WIDTH = 70,
    SMALL_HEIGHT = 16,
    LARGE_WIDTH = 120,
    LARGE_HEIGHT = 30
};

enum screen screen_of(enum pane_id pane)
{
    if (pane >= PANE_LAUNCH)
        return SCREEN_WORKBENCH;
    if (pane >= PANE_COURSE)
        return SCREEN_LESSONS;
    return pane >= PANE_LIBRARY ? SCREEN_KERNELS : SCREEN_DEVICES;
}

static void place(struct arrangement *out, enum pane_id pane, struct rect frame)
{
    out->frames[pane] = frame;
    out->is_on_top[pane] = true;
}

/* `panes` has a bit for each. */
static void place_as_tabs(struct arrangement *out, const struct layout_state *layout,
                          unsigned panes, struct rect frame)
{
    unsigned top = panes & 1U << layout->focus ? layout->focus : layout->last_tab;
    if (!(panes & 1U << top))
        top = (unsigned)__builtin_ctz(panes);
    for (enum pane_id pane = 0; pane < PANE_COUNT; pane++) {
        if (panes & 1U << pane)
            out->frames[pane] = frame;
    }
    out->is_on_top[top] = true;
}

static void arrange_devices(struct arrangement *out, const struct layout_state *layout,
                            struct rect body, bool large)
{
    struct rect column = large ? rect_cut_left(&body, body.width * 9 / 20) : body;
    place(out, PANE_TREE,
          rect_cut_top(&column, CLAMP(layout->tree_rows + FRAME_ROWS, 4, column.height / 2)));
    if (large) {
        place(out, PANE_BENCH, rect_cut_bottom(&column, MIN(BENCH_ROWS, column.height * 2 / 3)));
        place(out, PANE_DOCTOR, column);
        place(out, PANE_PROPERTIES, body);
    } else {
        place_as_tabs(out, layout, 1U << PANE_PROPERTIES | 1U << PANE_DOCTOR | 1U << PANE_BENCH,
                      column);
    }
}

/* Each cuts all but the buffers and the times off `body`. `tabs` share a frame. */
static void arrange_large(struct arrangement *out, const struct layout_state *layout, unsigned tabs,
                          struct rect *body)
{
    struct rect column = rect_cut_left(body, MAX(body->width * 2 / 5, 52));
    bool needs_room = layout->focus == PANE_RANGE || layout->focus == PANE_CALLS;
    if (layout->has_lesson || layout->focus == PANE_LESSON)
        place(out, PANE_LESSON, rect_cut_top(&column, column.height * 7 / 20));
    place(out, PANE_SOURCE,
          rect_cut_bottom(&column, column.height * (layout->has_lesson ? 12 : 9) / 20));
    place(out, PANE_LAUNCH, column);
    place_as_tabs(
        out, layout, tabs,
        rect_cut_bottom(body, body->height *
                                  (needs_room                                        ? 9
                                   : layout->has_picture && layout->focus < PANE_LOG ? 4
                                                                                     : 6) /
                                  20));
}

/* While a lesson is read, its source takes the place of the form. */
static void arrange_medium(struct arrangement *out, const struct layout_state *layout,
                           unsigned tabs, struct rect *body)
{
    bool is_reading = layout->focus >= PANE_LOG;
    bool is_learning = layout->focus == PANE_LESSON;
    tabs |= (is_learning ? 0 : 1U << PANE_SOURCE) |
            (layout->has_lesson || is_learning ? 1U << PANE_LESSON : 0);
    place_as_tabs(out, layout, tabs,
                  rect_cut_bottom(body, body->height * (is_reading ? 11 : 6) / 20));
    place(out, is_learning ? PANE_SOURCE : PANE_LAUNCH,
          rect_cut_left(body, body->width * (is_learning ? 26 : 19) / 40));
}

static void arrange_workbench(struct arrangement *out, const struct layout_state *layout,
                              struct rect body, bool large)
{
    unsigned tabs = 1U << PANE_LOG | 1U << PANE_OUTPUT | 1U << PANE_RANGE | 1U << PANE_CALLS;
    if (layout->has_sweep || layout->focus == PANE_SWEEP)
        tabs |= 1U << PANE_SWEEP;
    (large ? arrange_large : arrange_medium)(out, layout, tabs, &body);
    if (layout->focus != PANE_RANGE && (large || layout->focus != PANE_LESSON))
        place(out, PANE_TIMING,
              rect_cut_bottom(&body, MIN(layout->timing_rows + FRAME_ROWS, (body.height + 1) / 2)));
    place(out, PANE_BUFFER, body);
}

struct arrangement arrange(struct rect terminal, const struct layout_state *layout)
{
    struct arrangement out = {0};
    bool small = terminal.width < SMALL_WIDTH || terminal.height < SMALL_HEIGHT;
    bool large = terminal.width >= LARGE_WIDTH && terminal.height >= LARGE_HEIGHT;
    out.header = rect_cut_top(&terminal, 1);
    out.footer = rect_cut_bottom(&terminal, 1);
    out.status = rect_cut_bottom(&terminal, 1);
    if (small || layout->is_zoomed) {
        place(&out, layout->focus, terminal);
    } else if (screen_of(layout->focus) == SCREEN_DEVICES) {
        arrange_devices(&out, layout, terminal, large);
    } else if (screen_of(layout->focus) == SCREEN_KERNELS) {
        place(&out, PANE_LIBRARY, rect_cut_left(&terminal, large ? 52 : 22));
        place(&out, PANE_PREVIEW, terminal);
    } else if (screen_of(layout->focus) == SCREEN_LESSONS) {
        place(&out, PANE_COURSE, rect_cut_left(&terminal, large ? 52 : 34));
        place(&out, PANE_ABOUT, terminal);
    } else {
        arrange_workbench(&out, layout, terminal, large);
    }
    return out;
}
