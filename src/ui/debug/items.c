/* The Work-items pane: a column for each work-item of the group, and a row for each variable. */
#include "ui/debug/hazards.h"
#include "ui/debug/screen.h"

enum { HEAD_ROWS = 2, MOST_PARTS = 256, NARROWEST = 3, WIDEST_NAME = 18, WIDEST_CLOSED = 12 };

struct variable_row {
    struct cell cell;
    const char *name;
    bool has_parts, is_open, is_argument;
    const char **texts; /* from the first column on, for the rows that show */
    bool is_uniform;    /* an argument of the kernel that is the same in all those columns */
};

struct items_view {
    struct pane pane;
    struct strings open; /* the names of the variables that show their parts */
    uint64_t followed;
    size_t first_item;

    /* From the layout. */
    struct variable_row *rows;
    size_t row_count, columns;
    struct rect head;
    int name_width, column_width;
};

static void add_row(struct items_view *items, const struct recording *recording, struct cell cell,
                    int depth, bool is_argument)
{
    struct pool *pool = items->pane.panel.pool;
    const char *name = cell_name(pool, recording, cell);
    bool is_open = strings_has(&items->open, name);
    struct cells parts = cell_parts(pool, recording, cell, is_open ? MOST_PARTS : 1);
    *POOL_APPEND(pool, items->rows, items->row_count) =
        (struct variable_row){cell,
                              pool_format(pool, "%*s%s%s", depth, "",
                                          !parts.count ? ""
                                          : is_open    ? "−"
                                                       : "+",
                                          name),
                              parts.count > 0, is_open, is_argument};
    for (size_t i = 0; is_open && i < parts.count; i++) {
        if (parts.items[i].size < cell.size) /* a part as large as its whole has the same name */
            add_row(items, recording, parts.items[i], depth + 1, is_argument);
    }
}

/* The kernel's arguments come last, since they seldom change. */
static void list_rows(struct items_view *items, const struct debug_view *view)
{
    struct moment now = timeline_moment(view->timeline, view->moment);
    struct cells variables =
        state_variables(items->pane.panel.pool, view->recording, now.function, now.place);
    for (int arguments = 0; arguments < 2; arguments++) {
        for (size_t i = 0; i < variables.count; i++) {
            bool is_argument =
                !now.depth && view->recording->regions[variables.items[i].region].is_parameter;
            if (is_argument == arguments)
                add_row(items, view->recording, variables.items[i], 0, is_argument);
        }
    }
}

static bool has_changed(const struct debug_view *view, size_t item, struct cell cell)
{
    struct event_range events = timeline_events(view->timeline, view->moment, item);
    for (size_t i = events.first; i < events.end; i++) {
        const struct event *event = &view->recording->events[i];
        if (event->kind == EVENT_WRITE && cell_overlaps(cell_of_event(event), cell))
            return true;
    }
    return false;
}

/* Returns the width that the columns from `first_item` on need. */
static int fetch_texts(struct items_view *items, const struct debug_view *view, size_t columns)
{
    struct pool *pool = items->pane.panel.pool;
    const struct scroller *rows = &items->pane.rows;
    int width = NARROWEST;
    for (size_t c = 0; c < columns; c++)
        width = MAX(width,
                    text_width(debug_item_label(view->timeline, items->first_item + c).text) + 1);
    for (size_t r = rows->top; r < scroller_end(rows); r++) {
        struct variable_row *row = &items->rows[r];
        int own = 0;
        row->texts = pool_alloc(pool, columns, sizeof *row->texts);
        row->is_uniform = row->is_argument && columns > 1;
        for (size_t c = 0; c < columns; c++) {
            row->texts[c] =
                row->is_open ? ""
                             : debug_brief_text(pool, state_text(pool, view->timeline, view->moment,
                                                                 items->first_item + c, row->cell));
            row->is_uniform &= str_equal(row->texts[c], row->texts[0]);
            own = MAX(own, text_width(row->texts[c]));
        }
        own = row->has_parts ? MIN(own, WIDEST_CLOSED) : own;
        width = row->is_uniform ? width : MAX(width, own);
    }
    return width + 1;
}

/* Wide values leave room for fewer columns, and other columns have other values. */
static void fit_columns(struct items_view *items, const struct debug_view *view)
{
    int room = MAX(items->pane.panel.inside.width - items->name_width, 1);
    int widest = MAX(room / (room < 60 ? 2 : 4), NARROWEST + 1);
    size_t count = timeline_item_count(view->timeline);
    struct scroller columns = {view->item, items->first_item};
    for (int width = NARROWEST + 1, needed;; width = needed) {
        columns.top = items->first_item;
        scroller_fit(&columns, count, room / width);
        size_t kept = items->first_item;
        items->first_item = columns.top;
        items->columns = MIN(columns.height, count);
        items->column_width = width;
        needed = fetch_texts(items, view, items->columns);
        needed = MIN(needed, widest);
        if (needed <= width)
            return;
        items->first_item = kept;
    }
}

static void items_layout(void *state)
{
    struct items_view *items = state;
    struct debug_view view = debug_view(&items->pane);
    struct panel *panel = &items->pane.panel;
    items->rows = NULL;
    items->row_count = items->columns = 0;
    if (!view.timeline)
        return;
    items->head = rect_cut_top(&panel->inside, HEAD_ROWS);
    list_rows(items, &view);
    items->name_width = text_width("active");
    for (size_t r = 0; r < items->row_count; r++)
        items->name_width = MAX(items->name_width, text_width(items->rows[r].name));
    items->name_width = MIN(items->name_width, MIN(WIDEST_NAME, panel->inside.width / 3));
    for (size_t r = items->row_count;
         !panel->has_focus && items->followed != view.screen->move_serial && r-- > 0;) {
        if (!items->rows[r].is_open && has_changed(&view, view.item, items->rows[r].cell))
            items->pane.rows.cursor = r;
    }
    items->followed = view.screen->move_serial;
    scroller_fit(&items->pane.rows, items->row_count, panel->inside.height);
    fit_columns(items, &view);
}

/* The line of the barrier at which it waits. */
static unsigned barrier_line(const struct debug_view *view, size_t item)
{
    size_t last = timeline_last_active(view->timeline, view->moment, item);
    return last == NO_MOMENT ? 0 : timeline_moment(view->timeline, last).place.line;
}

static struct label state_sign(const struct debug_view *view, size_t item, enum style *style)
{
    enum item_state state = timeline_item_state(view->timeline, view->moment, item);
    bool diverges = hazard_is_divergent(view->timeline, view->moment);
    bool strikes = state == ITEM_ACTIVE && hazard_strikes(view->timeline, view->moment, item);
    *style = strikes || diverges ? STYLE_ERROR : state == ITEM_ACTIVE ? STYLE_GOOD : STYLE_DIM;
    if (state == ITEM_WAITING || (state == ITEM_ACTIVE && diverges &&
                                  timeline_moment(view->timeline, view->moment).has_barrier))
        return label_format("@%u", barrier_line(view, item));
    return label_format("%s", strikes                  ? "!"
                              : state == ITEM_ACTIVE   ? "●"
                              : state == ITEM_IDLE     ? "·"
                              : state == ITEM_FINISHED ? "end"
                                                       : "?");
}

static void draw_head(const struct items_view *items, const struct debug_view *view)
{
    struct pen ids = pen_on(items->head, 0), states = pen_on(items->head, 1);
    pen_cell(&ids, STYLE_DIM, "id", items->name_width);
    pen_cell(&states, STYLE_DIM, "active", items->name_width);
    for (size_t item = items->first_item; item < items->first_item + items->columns; item++) {
        enum style style;
        struct label id = debug_item_label(view->timeline, item),
                     sign = state_sign(view, item, &style);
        pen_cell_right(&ids, item == view->item ? STYLE_FOCUS : STYLE_VALUE,
                       item == view->item ? label_format("▸%s", id.text).text : id.text,
                       items->column_width);
        pen_cell_right(&states, style, sign.text, items->column_width);
    }
}

static void draw_row(const struct items_view *items, const struct debug_view *view, size_t index)
{
    const struct variable_row *row = &items->rows[index];
    const struct panel *panel = &items->pane.panel;
    struct pen pen = pen_on(panel->inside, (int)(index - items->pane.rows.top));
    bool has_cursor = panel->has_focus && index == items->pane.rows.cursor;
    pen.is_selected = has_cursor;
    pen_cell(&pen, STYLE_TEXT, row->name, items->name_width);
    pen.is_selected = false;
    if (row->is_uniform) {
        pen_format(&pen, STYLE_TEXT, " %s", row->texts[0]);
        if (!row->is_open && pen_room(&pen) >= text_width("  (each)"))
            pen_write(&pen, STYLE_DIM, "  (each)");
        return;
    }
    for (size_t c = 0; c < items->columns; c++) {
        size_t item = items->first_item + c;
        bool is_active = timeline_item_state(view->timeline, view->moment, item) == ITEM_ACTIVE;
        pen.x++;
        pen.is_selected = has_cursor && item == view->item;
        pen_cell_right(&pen,
                       has_changed(view, item, row->cell) ? STYLE_CHANGED
                       : !is_active                       ? STYLE_DIM
                       : item == view->item               ? STYLE_HEADING
                                                          : STYLE_TEXT,
                       row->texts[c], items->column_width - 1);
    }
}

static const char *describe_selection(struct pool *pool, const struct items_view *items,
                                      const struct debug_view *view)
{
    static const char *const states[] = {[ITEM_ACTIVE] = "runs this line",
                                         [ITEM_IDLE] = "skips this line",
                                         [ITEM_WAITING] = "waits at a barrier",
                                         [ITEM_FINISHED] = "has ended",
                                         [ITEM_NOT_RECORDED] = "was not recorded this far"};
    const char *who =
        pool_format(pool, "Work-item %s %s.", timeline_item_text(view->timeline, view->item).text,
                    states[timeline_item_state(view->timeline, view->moment, view->item)]);
    if (!items->row_count)
        return who;
    struct cell cell = items->rows[items->pane.rows.cursor].cell;
    return pool_format(pool, "%s  %s %s = %s", who, cell_type_name(pool, view->recording, cell),
                       cell_name(pool, view->recording, cell),
                       state_text(pool, view->timeline, view->moment, view->item, cell));
}

static void items_draw(const void *state, struct panel *panel)
{
    const struct items_view *items = state;
    struct debug_view view = debug_view(&items->pane);
    if (!view.timeline)
        return;
    struct shape grid = debugger_grid(view.debugger);
    struct label group = groups_id_text(&grid, view.debugger->group);
    struct label title = label_format(" group %s of %s ", group.text, shape_text(&grid).text);
    pen_write_at_end(&panel->title, STYLE_VALUE,
                     text_width(title.text) <= pen_room(&panel->title)
                         ? title.text
                         : label_format(" group %s ", group.text).text);
    pen_format(&panel->remark, STYLE_TEXT, " %zu of %zu active ",
               timeline_moment(view.timeline, view.moment).active_count,
               timeline_item_count(view.timeline));
    if (view.screen->follows_item)
        pen_write_at_end(&panel->remark, STYLE_NOTE, " following ");
    draw_head(items, &view);
    for (size_t r = items->pane.rows.top; r < scroller_end(&items->pane.rows); r++)
        draw_row(items, &view, r);
    list_scrollbar(panel, &items->pane.rows);
    panel->hint = describe_selection(panel->pool, items, &view);
}

/* The rows are those of the last layout, and a new recording may have come since. */
static bool items_prepare(void *state)
{
    struct debug_view view = debug_view(state);
    return !view.timeline || ((struct items_view *)state)->followed == view.screen->move_serial;
}

static void ask_about_cursor(struct items_view *items, const struct debug_view *view)
{
    if (items->pane.rows.cursor < items->row_count)
        debug_ask(view->screen,
                  (struct question){items->rows[items->pane.rows.cursor].cell, NO_EVENT});
}

static void items_move(void *state, enum motion motion)
{
    struct items_view *items = state;
    struct debug_view view = debug_view(&items->pane);
    if (!view.timeline)
        return;
    struct scroller columns = {view.item, 0, timeline_item_count(view.timeline), items->columns};
    if (motion == MOTION_UP || motion == MOTION_DOWN)
        scroller_move(&items->pane.rows, motion);
    else
        scroller_move(&columns, motion == MOTION_LEFT    ? MOTION_UP
                                : motion == MOTION_RIGHT ? MOTION_DOWN
                                                         : motion);
    if (columns.cursor != view.item)
        debug_move(view.screen, view.moment, columns.cursor);
    ask_about_cursor(items, &view);
}

static void items_click(void *state, struct click click)
{
    struct items_view *items = state;
    struct debug_view view = debug_view(&items->pane);
    int x = click.x - items->head.x - items->name_width;
    if (!view.timeline || !items->columns)
        return;
    if (x >= 0)
        debug_move(view.screen, view.moment,
                   items->first_item + MIN((size_t)(x / items->column_width), items->columns - 1));
    if (click.row >= 0) {
        pane_click_row(state, click);
        ask_about_cursor(items, &view);
    }
}

static void open_row(void *state)
{
    struct items_view *items = state;
    struct debug_view view;
    if (!debug_is_ready(state, &view) || items->pane.rows.cursor >= items->row_count)
        return;
    const struct variable_row *row = &items->rows[items->pane.rows.cursor];
    const char *name = cell_name(&items->pane.shell->scratch, view.recording, row->cell);
    if (row->is_open) {
        ARRAY_REMOVE(items->open.items, items->open.count, strings_find(&items->open, name));
    } else if (row->has_parts) {
        strings_add(&items->pane.pool, &items->open, pool_text(&items->pane.pool, name));
    } else {
        ask_about_cursor(items, &view);
        shell_go_to(items->pane.shell, SUBJECT_WHY);
    }
}

static const struct key items_keys[] = {{"open",
                                         {INPUT_ENTER},
                                         10,
                                         "open, why",
                                         "open a variable with a +, or ask why it has this value",
                                         open_row},
                                        {0}};

const struct pane_type debug_items_pane = {
    .name = "Work-items",
    .help = "Each column is one work-item of the group, with its global id and its variables. "
            "Values that this line has set are bold, and ? is a value that was never set.\n"
            "In the row \"active\", ● runs this line and · skips it. ! makes a mistake on this "
            "line. @12 waits at the barrier on line 12.\n"
            "The left and right keys select a work-item. Press {open} on a vector, a struct or an "
            "array to see its parts.",
    .size = sizeof(struct items_view),
    .keys = items_keys,
    .layout = items_layout,
    .draw = items_draw,
    .prepare = items_prepare,
    .move = items_move,
    .click = items_click,
};
