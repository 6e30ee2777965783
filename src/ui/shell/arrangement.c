#include "ui/shell/arrangement.h"

#include "base/memory.h"

enum {
    FRAME_ROWS = 2,
    BENCH_ROWS = 10,
    SMALL_WIDTH = 70,
    SMALL_HEIGHT = 16,
    LARGE_WIDTH = 120,
    LARGE_HEIGHT = 30,
    LARGE_LIST_WIDTH = 52
};

static void share_as_tabs(struct rect *frames, struct rect frame)
{
    for (enum slot slot = SLOT_TAB; slot < SLOT_COUNT; slot++)
        frames[slot] = frame;
}

void arrange_devices(struct rect *frames, const struct layout_state *layout, struct rect body,
                     bool is_large)
{
    struct rect column = is_large ? rect_cut_left(&body, body.width * 9 / 20) : body;
    frames[SLOT_LEFT] = rect_cut_top(
        &column, CLAMP(layout->preferred_rows[SLOT_LEFT] + FRAME_ROWS, 4, column.height / 2));
    share_as_tabs(frames, column);
    if (is_large) {
        frames[SLOT_LEFT_BOTTOM] = rect_cut_bottom(&column, MIN(BENCH_ROWS, column.height * 2 / 3));
        frames[SLOT_TAB] = column;
        frames[SLOT_TALL_TAB] = body;
    }
}

void arrange_narrow_list(struct rect *frames, const struct layout_state *layout, struct rect body,
                         bool is_large)
{
    (void)layout;
    frames[SLOT_LEFT] = rect_cut_left(&body, is_large ? LARGE_LIST_WIDTH : 22);
    frames[SLOT_MAIN] = body;
}

void arrange_wide_list(struct rect *frames, const struct layout_state *layout, struct rect body,
                       bool is_large)
{
    (void)layout;
    frames[SLOT_LEFT] = rect_cut_left(&body, is_large ? LARGE_LIST_WIDTH : 34);
    frames[SLOT_MAIN] = body;
}

void arrange_capture(struct rect *frames, const struct layout_state *layout, struct rect body,
                     bool is_large)
{
    const int *rows = layout->preferred_rows;
    int most_below = body.height * (layout->focus == SLOT_UNDER_MAIN ? 10 : 6) / 20;
    if (layout->is_used[SLOT_UNDER_MAIN] && is_large) {
        frames[SLOT_UNDER_MAIN] = body;
        body = rect_cut_left(&frames[SLOT_UNDER_MAIN], body.width * 13 / 20);
    } else if (layout->is_used[SLOT_UNDER_MAIN]) {
        frames[SLOT_UNDER_MAIN] =
            rect_cut_bottom(&body, MIN(rows[SLOT_UNDER_MAIN] + FRAME_ROWS, most_below));
    }
    if (layout->is_used[SLOT_LEFT])
        frames[SLOT_LEFT] = rect_cut_top(&body, MIN(rows[SLOT_LEFT] + FRAME_ROWS, body.height / 2));
    frames[SLOT_MAIN] = body;
}

/* Each of these two cuts all but SLOT_MAIN and SLOT_UNDER_MAIN off `body`. */
static void arrange_large(struct rect *frames, const struct layout_state *layout, struct rect *body)
{
    struct rect column = rect_cut_left(body, MAX(body->width * 2 / 5, LARGE_LIST_WIDTH));
    bool has_top = layout->is_used[SLOT_LEFT_TOP];
    bool tab_is_tall = layout->focus == SLOT_TALL_TAB || layout->focus == SLOT_TALLEST_TAB;
    bool main_is_tall = layout->preferred_rows[SLOT_MAIN] && layout->focus < SLOT_TAB;
    int twentieths = tab_is_tall ? 9 : main_is_tall ? 4 : 6;
    share_as_tabs(frames, rect_cut_bottom(body, body->height * twentieths / 20));
    frames[SLOT_LEFT_TOP] = rect_cut_top(&column, has_top ? column.height * 7 / 20 : 0);
    frames[SLOT_LEFT_BOTTOM] = rect_cut_bottom(&column, column.height * (has_top ? 12 : 9) / 20);
    frames[SLOT_LEFT] = column;
}

/* While a lesson is read, its source takes the place of the Launch pane. */
static void arrange_medium(struct rect *frames, const struct layout_state *layout,
                           struct rect *body)
{
    bool is_on_tab = layout->focus >= SLOT_TAB;
    bool is_on_lesson = layout->focus == SLOT_LEFT_TOP;
    share_as_tabs(frames, rect_cut_bottom(body, body->height * (is_on_tab ? 11 : 6) / 20));
    frames[is_on_lesson ? SLOT_LEFT_BOTTOM : SLOT_LEFT] =
        rect_cut_left(body, body->width * (is_on_lesson ? 26 : 19) / 40);
}

/* The source gets whole lines, and the result of a save stays in view. */
static void arrange_editing(struct rect *frames, const struct layout_state *layout,
                            struct rect body, bool is_large)
{
    enum { CODE_WIDTH = 88 };
    bool has_lesson = layout->is_used[SLOT_LEFT_TOP];
    struct rect source =
        is_large ? rect_cut_left(&body, CLAMP(CODE_WIDTH, body.width / 2, body.width * 3 / 5))
                 : rect_cut_top(&body, body.height * 2 / 3);
    struct rect lesson = {0};
    if (has_lesson)
        lesson = is_large ? rect_cut_top(&body, body.height * 9 / 20)
                          : rect_cut_left(&body, body.width * 3 / 5);
    if (is_large)
        share_as_tabs(frames, rect_cut_bottom(&body, body.height * 7 / 20));
    else if (!has_lesson)
        share_as_tabs(frames, rect_cut_left(&body, body.width / 2));
    if (is_large && !has_lesson)
        frames[SLOT_UNDER_MAIN] = rect_cut_bottom(
            &body, MIN(layout->preferred_rows[SLOT_UNDER_MAIN] + FRAME_ROWS, body.height / 3));
    frames[SLOT_LEFT_TOP] = lesson;
    frames[SLOT_LEFT_BOTTOM] = source;
    frames[SLOT_MAIN] = body;
}

void arrange_workbench(struct rect *frames, const struct layout_state *layout, struct rect body,
                       bool is_large)
{
    int rows = layout->preferred_rows[SLOT_UNDER_MAIN] + FRAME_ROWS;
    if (layout->is_editing) {
        arrange_editing(frames, layout, body, is_large);
        return;
    }
    (is_large ? arrange_large : arrange_medium)(frames, layout, &body);
    if (layout->focus != SLOT_TALLEST_TAB && (is_large || layout->focus != SLOT_LEFT_TOP))
        frames[SLOT_UNDER_MAIN] = rect_cut_bottom(&body, MIN(rows, (body.height + 1) / 2));
    frames[SLOT_MAIN] = body;
}

/* The code and its work-items above; memory and causes below. */
void arrange_debug(struct rect *frames, const struct layout_state *layout, struct rect body,
                   bool is_large)
{
    struct rect lower = rect_cut_bottom(&body, body.height / 2);
    frames[SLOT_LEFT] =
        rect_cut_left(&body, body.width * (is_large || layout->focus == SLOT_MAIN ? 18 : 24) / 40);
    frames[SLOT_MAIN] = body;
    frames[SLOT_UNDER_MAIN] = rect_cut_left(&lower, lower.width *
                                                        (is_large                    ? 44
                                                         : layout->focus >= SLOT_TAB ? 28
                                                                                     : 41) /
                                                        80);
    share_as_tabs(frames, lower);
    if (is_large) {
        frames[SLOT_LEFT_BOTTOM] = rect_cut_bottom(&lower, lower.height * 2 / 5);
        frames[SLOT_TAB] = lower;
    }
}

struct arrangement arrange(struct rect terminal, arranger *divide,
                           const struct layout_state *layout)
{
    bool is_small = terminal.width < SMALL_WIDTH || terminal.height < SMALL_HEIGHT;
    bool is_large = terminal.width >= LARGE_WIDTH && terminal.height >= LARGE_HEIGHT;
    struct arrangement out = {.shows_only_focus = is_small || layout->is_zoomed};
    out.header = rect_cut_top(&terminal, 1);
    out.footer = rect_cut_bottom(&terminal, 1);
    out.status = rect_cut_bottom(&terminal, 1);
    if (out.shows_only_focus)
        out.frames[layout->focus] = terminal;
    else
        divide(out.frames, layout, terminal, is_large);
    return out;
}
