/* Memory as a row of cells, and under each who read it and who wrote it last. */
#include "ui/debug/memory.h"

enum { BAND_ROWS = 4, LABEL_WIDTH = 7, NARROWEST = 3, WIDEST = 24 };

static struct label index_label(const struct debug_view *view, uint32_t region, int64_t index)
{
    int64_t row = (int64_t)cell_row_length(view->recording, region);
    return row && index >= 0
               ? label_format("%lld,%lld", (long long)(index / row), (long long)(index % row))
               : label_format("%lld", (long long)index);
}

static const char *value_text(struct pool *pool, const struct debug_view *view, struct cell cell)
{
    return cell_is_inside(view->recording, cell)
               ? debug_brief_text(pool,
                                  state_text(pool, view->timeline, view->moment, view->item, cell))
               : "✗";
}

static int64_t end_shown(const struct memory_view *memory)
{
    return MIN(memory->first + (int64_t)memory->per_row * memory->bands, memory->high + 1);
}

static int widest_cell(const struct memory_view *memory, const struct debug_view *view)
{
    size_t last_item = timeline_item_count(view->timeline) - 1;
    int width = text_width(debug_item_label(view->timeline, last_item).text) + 1;
    for (int64_t index = memory->first; index < end_shown(memory); index++) {
        struct cell cell = cell_of_element(view->recording, memory->region, index);
        width = MAX(width, text_width(index_label(view, memory->region, index).text));
        width = MAX(width, text_width(value_text(memory->picture.pane.panel.pool, view, cell)));
    }
    return width + 1;
}

/* A cursor that is out of bounds shows beside the last cell; if it is far away, alone. */
static void set_range(struct memory_view *memory, const struct debug_view *view)
{
    enum { NEAR = 64 };
    int64_t last = (int64_t)cell_element_count(view->recording, memory->region) - 1;
    bool is_far = memory->index < -NEAR || memory->index > last + NEAR;
    memory->low = is_far ? memory->index : MIN(memory->index, 0);
    memory->high = is_far ? memory->index : MAX(memory->index, last);
}

void memory_cells_layout(struct memory_view *memory, const struct debug_view *view)
{
    struct rect area = memory->picture.pane.panel.inside;
    int room = area.width - LABEL_WIDTH;
    int64_t kept = memory->first;
    set_range(memory, view);
    memory->bands = MAX((area.height + (area.height > 2 * BAND_ROWS)) /
                            (BAND_ROWS + (area.height > 2 * BAND_ROWS)),
                        1);
    for (int width = NARROWEST, needed;; width = needed) {
        int fitting = MAX(room / width, 1);
        memory->cell_width = width;
        memory->per_row = fitting > 8 ? fitting / 4 * 4 : fitting;
        int64_t per_row = memory->per_row, offset = memory->index - memory->low;
        struct scroller rows = {(size_t)(offset / per_row),
                                (size_t)(MAX(kept - memory->low, 0) / per_row)};
        scroller_fit(&rows, (size_t)((memory->high - memory->low) / per_row) + 1, memory->bands);
        memory->first = memory->low + (int64_t)rows.top * per_row;
        needed = widest_cell(memory, view);
        needed = MIN(needed, WIDEST);
        if (needed <= width)
            return;
    }
}

/* The band's rows have a blank one between them where there is room. */
static int band_height(const struct memory_view *memory)
{
    return BAND_ROWS + (memory->picture.pane.panel.inside.height > 2 * BAND_ROWS);
}

/* Those of this line stand out. */
static void draw_access(struct pen *pen, const struct debug_view *view,
                        struct cell_accesses accesses, bool races, enum style style, int width)
{
    struct label text = {""};
    if (accesses.event != NO_EVENT)
        text = label_format("%s%s%s", races ? "!" : "",
                            debug_item_label(view->timeline, accesses.item).text,
                            accesses.count_now > 1 && !races ? "+" : "");
    pen_cell_right(pen,
                   races                ? STYLE_ERROR
                   : accesses.count_now ? style
                                        : STYLE_DIM,
                   text.text, width);
}

/* The timeline keeps no accesses for a cell that does not exist. */
static struct cell_use use_outside(const struct debug_view *view, struct cell cell)
{
    struct cell_use use = {{NO_EVENT}, {NO_EVENT}, NO_EVENT};
    struct event_range events = timeline_events(view->timeline, view->moment, view->item);
    for (size_t i = events.first; i < events.end; i++) {
        const struct event *event = &view->recording->events[i];
        if ((event->kind == EVENT_READ || event->kind == EVENT_WRITE) &&
            cell_overlaps(cell_of_event(event), cell)) {
            *(event->kind == EVENT_READ ? &use.reads : &use.writes) =
                (struct cell_accesses){i, view->item, view->moment, 1};
            use.racing = i;
        }
    }
    return use;
}

static void draw_cell(const struct memory_view *memory, const struct debug_view *view,
                      struct pen pens[BAND_ROWS], int64_t index)
{
    const struct panel *panel = &memory->picture.pane.panel;
    struct cell cell = cell_of_element(view->recording, memory->region, index);
    bool is_inside = cell_is_inside(view->recording, cell), has_cursor = index == memory->index;
    struct cell_use use = is_inside ? state_use(view->timeline, view->moment, view->item, cell)
                                    : use_outside(view, cell);
    int width = memory->cell_width;
    struct label label = index_label(view, memory->region, index);
    pen_cell_right(&pens[0],
                   !is_inside   ? STYLE_ERROR
                   : has_cursor ? STYLE_FOCUS
                                : STYLE_VALUE,
                   has_cursor ? label_format("▸%s", label.text).text : label.text, width);
    pens[1].x++;
    pens[1].is_selected = has_cursor && panel->has_focus;
    pen_cell_right(&pens[1],
                   !is_inside             ? STYLE_ERROR
                   : use.writes.count_now ? STYLE_CHANGED
                                          : STYLE_TEXT,
                   value_text(panel->pool, view, cell), width - 1);
    bool races = use.racing != NO_EVENT &&
                 (!is_inside || !state_race_is_harmless(view->timeline, use.racing));
    draw_access(&pens[2], view, use.reads, races && use.racing == use.reads.event, STYLE_READ,
                width);
    draw_access(&pens[3], view, use.writes, races && use.racing == use.writes.event, STYLE_WRITE,
                width);
}

void memory_cells_draw(const struct memory_view *memory, const struct debug_view *view)
{
    static const char *const labels[BAND_ROWS] = {"index", "value", "read by", "written"};
    const struct panel *panel = &memory->picture.pane.panel;
    int top = 0;
    for (int64_t first = memory->first; first < end_shown(memory); first += memory->per_row) {
        struct pen pens[BAND_ROWS];
        for (int row = 0; row < BAND_ROWS; row++) {
            pens[row] = pen_on(panel->inside, top + row);
            pen_cell(&pens[row], STYLE_DIM, labels[row], LABEL_WIDTH);
        }
        for (int64_t index = first; index < MIN(first + memory->per_row, memory->high + 1); index++)
            draw_cell(memory, view, pens, index);
        top += band_height(memory);
    }
    canvas_scrollbar(panel->frame, (size_t)((memory->first - memory->low) / memory->per_row),
                     (size_t)memory->bands,
                     (size_t)((memory->high - memory->low) / memory->per_row) + 1);
}

void memory_cells_move(struct memory_view *memory, enum motion motion)
{
    int64_t distance = motion >= MOTION_LEFT        ? 1
                       : motion <= MOTION_DOWN      ? memory->per_row
                       : motion <= MOTION_PAGE_DOWN ? (int64_t)memory->per_row * memory->bands
                                                    : INT64_MAX / 4;
    memory->index += motion_is_forwards(motion) ? distance : -distance;
}

void memory_cells_click(struct memory_view *memory, struct click click)
{
    int column =
        (click.x - memory->picture.pane.panel.inside.x - LABEL_WIDTH) / MAX(memory->cell_width, 1);
    memory->index = memory->first + (int64_t)(click.row / band_height(memory)) * memory->per_row +
                    CLAMP(column, 0, memory->per_row - 1);
}
