/* The buffer pane's keys and clicks. */
#include "ui/buffer/picture.h"

#include "base/file.h"
#include "base/path.h"
#include "core/datafile/data.h"

void buffer_select(struct app *app, size_t index)
{
    struct table table;
    if (!open_table(app, &table) || index >= table.outcome->plan.buffer_count)
        return;
    struct buffer_view *view = &app->buffer;
    const struct plan_buffer *buffer = &table.outcome->plan.buffers[index];
    if (index != table.index)
        text_replace(&view->partner, NULL);
    text_replace(&view->name, buffer->name);
    view->cursor = view->cursor / table.lanes *
                   buffer->type.component_count; /* the same element, to compare */
    view->moment = MOMENT_AFTER;
    view->is_seeking = false;
    if (!type_same_layout(&buffer->type, &table.contents.buffer->type))
        view->format = CELLS_AUTOMATIC;
    if (buffer->count != table.contents.buffer->count)
        view->grid = view->plot = view->histogram = (struct viewport){0};
}

void buffer_use_kind(struct app *app, size_t kind)
{
    app->buffer.has_kind = true;
    app->buffer.kind = (enum view_kind)kind;
}

void buffer_show_cells(struct app *app)
{
    struct table table;
    if (open_table(app, &table) && (table.kind == VIEW_PLOT || table.kind == VIEW_HISTOGRAM))
        buffer_use_kind(app, VIEW_HEATMAP);
}

void buffer_step(struct app *app, int direction)
{
    struct table table;
    if (!open_table(app, &table))
        return;
    const struct plan *plan = &table.outcome->plan;
    size_t index = table.index;
    do
        index = (index + (direction > 0 ? 1 : plan->buffer_count - 1)) % plan->buffer_count;
    while (!plan_buffer_has_contents(&plan->buffers[index]));
    buffer_select(app, index);
}

bool buffer_show(struct app *app, const char *name, int64_t index)
{
    struct table table;
    const struct plan_buffer *buffer =
        open_table(app, &table) ? plan_buffer(&table.outcome->plan, name) : NULL;
    if (!buffer || !plan_buffer_has_contents(buffer))
        return false;
    buffer_select(app, (size_t)(buffer - table.outcome->plan.buffers));
    app->buffer.cursor =
        MIN((size_t)MAX(index, 0), buffer->count - 1) * buffer->type.component_count;
    return true;
}

/* Reads up to two whole numbers, which may be expressions over the parameters. */
static size_t read_numbers(struct app *app, const struct table *table, const char *text,
                           size_t numbers[2])
{
    struct pool scratch = {0};
    struct expr_scope scope = plan_scope(&scratch, &table->outcome->plan, NULL);
    struct strings pieces = expr_split(&scratch, text);
    size_t count = *text ? MIN(pieces.count, 2) : 0;
    for (size_t i = 0; i < count; i++) {
        struct expr_error error = {"It takes whole numbers, from 0 up", ""};
        struct number value;
        if (expr_value(pieces.items[i], &scope, &value, &error) && number_make_whole(&value) &&
            number_to_real(value) >= 0) {
            numbers[i] = (size_t)value.bits;
        } else {
            app_say(app, STYLE_ERROR, "%s.", error.message);
            count = 0;
        }
    }
    pool_free(&scratch);
    return count;
}

static void go_to(struct app *app, const char *text)
{
    struct table table;
    size_t numbers[2];
    size_t count = open_table(app, &table) ? read_numbers(app, &table, text, numbers) : 0;
    if (!count)
        return;
    const struct plan_buffer *buffer = table.contents.buffer;
    size_t per_row = table.kind == VIEW_TABLE ? app->buffer.per_row / table.lanes
                                              : picture_slices(&app->buffer, &table).slice_width;
    size_t index =
        count == 1 ? numbers[0] : size_add(size_multiply(numbers[0], per_row), numbers[1]);
    if (index >= buffer->count)
        app_say(app, STYLE_WARNING, "%s ends at index %zu.", buffer->name, buffer->count - 1);
    table_go(&app->buffer, &table, index);
}

static void set_row_width(struct app *app, const char *text)
{
    struct table table;
    size_t numbers[2];
    if (!*text)
        app->buffer.row_width = 0;
    else if (open_table(app, &table) && read_numbers(app, &table, text, numbers))
        app->buffer.row_width = numbers[0] ? numbers[0] : SIZE_MAX;
}

static void dump(struct app *app, const char *typed)
{
    struct table table;
    struct findings findings = {0};
    const char *path = path_expand_home(&findings.pool, typed);
    if (file_exists(path))
        app_say(app, STYLE_ERROR, "Not written: %s exists.", typed);
    else if (*typed && open_table(app, &table) &&
             data_write(path, &table.contents.buffer->type, &table.contents.buffer->shape,
                        table.values, &findings))
        app_say(app, STYLE_GOOD, "Wrote %s.", typed);
    else if (findings.count)
        app_say_finding(app, &findings.items[0]);
    findings_free(&findings);
}

/* Goes to the lane that differs, which is then the one that pictures show. */
static void go_to_difference(struct buffer_view *view, const struct table *table, size_t element)
{
    size_t lane = 0;
    while (lane + 1 < table->lanes &&
           !(table->summary->mismatches ? contents_mismatch : contents_changed)(&table->contents,
                                                                                element, lane))
        lane++;
    view->cursor = element * table->lanes + lane;
}

/* Looks for a short while, and then lets the loop call again: a huge buffer must not hold up keys.
 */
static void seek_difference(void *context)
{
    struct app *app = context;
    struct buffer_view *view = &app->buffer;
    struct table table;
    if (app->is_done || !view->is_seeking || !open_table(app, &table))
        return;
    const struct summary *summary = table.summary;
    const struct series series = {table.contents, .tells_changes = true, .tells_mismatches = true};
    size_t count = table.contents.buffer->count;
    size_t first = summary->mismatches ? summary->first_mismatch : summary->first_changed;
    int64_t deadline = clock_now() + MILLISECOND;
    for (view->sought = MAX(view->sought, first); view->sought < count;) {
        size_t end = MIN(view->sought + 16 * (size_t)SPAN_LENGTH, count);
        view->sought = (summary->mismatches ? series_next_mismatch
                                            : series_next_changed)(&series, view->sought, end);
        if (view->sought < end)
            break;
        if (end < count && clock_now() > deadline) {
            loop_after(app->loop, 0, seek_difference, app);
            return;
        }
    }
    if (summary->mismatches || summary->changed)
        go_to_difference(view, &table, view->sought < count ? view->sought : first);
    view->is_seeking = false;
    app->is_dirty = true;
}

static void next_difference(struct app *app, const struct table *table)
{
    struct buffer_view *view = &app->buffer;
    const char *name = table->contents.buffer->name;
    if (!table->summary->mismatches && view->partner && view->partner_moment == MOMENT_EXPECTED) {
        app_say(app, STYLE_GOOD, "All of %s is as expected.", name);
    } else if (!table->summary->mismatches && !table->summary->changed) {
        app_say(app, STYLE_NOTE, "Nothing in %s changed.", name);
    } else {
        view->is_seeking = true;
        view->sought = view->cursor / table->lanes + 1;
        seek_difference(app);
    }
}

static void next_kind(struct app *app, const struct table *table)
{
    enum view_kind kind = (table->kind + 1) % VIEW_COUNT;
    buffer_use_kind(app, kind + (kind == VIEW_IMAGE && !table_has_image(table)));
}

static void zoom(struct app *app, const struct table *table, enum action action)
{
    struct buffer_view *view = &app->buffer;
    struct viewport *viewport = table->kind == VIEW_PLOT        ? &view->plot
                                : table->kind == VIEW_HISTOGRAM ? &view->histogram
                                                                : &view->grid;
    if (table->kind == VIEW_TABLE)
        app_say(app, STYLE_NOTE, "Only pictures zoom; {view} shows one.");
    else if (action == ACTION_CLOSER)
        viewport->zoom++; /* the next draw takes back what is too much */
    else
        viewport->zoom = action == ACTION_WHOLE ? 0 : MAX(viewport->zoom, 1) - 1;
}

static void next_colour_map(struct app *app, const struct table *table)
{
    struct buffer_view *view = &app->buffer;
    if (table->kind != VIEW_HEATMAP || table->owners) {
        app_say(app, STYLE_NOTE, "Only the heat map of values has a colour map.");
        return;
    }
    view->colour_map = (view->colour_map + 1) % MAP_COUNT;
    app_say(app, STYLE_NOTE, "Colour map: %s.", colour_map_name(view->colour_map));
    app->settings.colour_map = view->colour_map;
    app_keep_setting(app, "colour-map", colour_map_name(view->colour_map));
}

/* An image shows its colours between the last channel and the first. */
static void next_component(struct app *app, const struct table *table)
{
    struct buffer_view *view = &app->buffer;
    size_t lane = view->cursor % table->lanes;
    size_t next = (lane + 1) % table->lanes;
    if (table->lanes == 1) {
        app_say(app, STYLE_NOTE, "A %s has only one component.", table->contents.buffer->type.name);
    } else if (table->kind == VIEW_IMAGE) {
        next = view->shows_one_channel ? next : 0;
        view->shows_one_channel = !view->shows_one_channel || next > 0;
    }
    view->cursor = view->cursor - lane + next;
}

static void move_cursor(struct buffer_view *view, const struct table *table, enum action action)
{
    if (table->kind != VIEW_TABLE && table->kind != VIEW_HISTOGRAM &&
        (action == ACTION_FIRST || action == ACTION_LAST))
        table_go(view, table, action == ACTION_FIRST ? 0 : SIZE_MAX);
    else
        viewers[table->kind]->move(view, table, action);
}

bool buffer_act(struct app *app, enum action action)
{
    struct buffer_view *view = &app->buffer;
    struct table table;
    if (!open_table(app, &table))
        return false;
    view->is_seeking = false;
    view->cursor = MIN(view->cursor, table.cells - 1);
    if (action >= ACTION_UP && action <= ACTION_RIGHT)
        move_cursor(view, &table, action);
    else if (action == ACTION_VIEW)
        next_kind(app, &table);
    else if (action == ACTION_CLOSER || action == ACTION_FARTHER || action == ACTION_WHOLE)
        zoom(app, &table, action);
    else if (action == ACTION_BESIDE)
        choose_next_partner(app, &table);
    else if (action == ACTION_COLOUR_MAP)
        next_colour_map(app, &table);
    else if (action == ACTION_COMPONENT)
        next_component(app, &table);
    else if (action == ACTION_FORMAT)
        view->format = table.format % CELLS_TEXT + 1;
    else if (action == ACTION_MOMENT)
        view->moment = (view->moment + 1) % (plan_buffer_has_expect(table.contents.buffer) ? 3 : 2);
    else if (action == ACTION_NEXT_DIFFERENCE)
        next_difference(app, &table);
    else if (action == ACTION_GO_TO)
        dialog_prompt(
            app,
            (struct prompt){.label = "Go to", .hint = "an index, or row, column", .accept = go_to},
            "");
    else if (action == ACTION_ROW_WIDTH)
        dialog_prompt(app,
                      (struct prompt){.label = "Elements per row",
                                      .hint = "0 for a plain run; empty for the buffer's own shape",
                                      .accept = set_row_width},
                      "");
    else if (action == ACTION_DUMP)
        dialog_prompt(app,
                      (struct prompt){.label = "Write to",
                                      .hint = "FILE.npy, .csv, .png, or raw",
                                      .accept = dump,
                                      .completes_paths = true},
                      "");
    else
        return false;
    return true;
}

void buffer_click(struct app *app, int x, int y)
{
    struct buffer_view *view = &app->buffer;
    struct buffer_view *other = view->partner_view;
    struct table table;
    struct table partner;
    if (!open_table(app, &table))
        return;
    x += view->inside.x;
    y += view->inside.y;
    view->is_seeking = false;
    if (rect_holds(view->area, x, y)) {
        viewers[table.kind]->click(view, &table, x, y);
    } else if (other && rect_holds(other->area, x, y) && open_partner(app, &table, &partner) &&
               tables_match(&table, &partner)) {
        viewers[partner.kind]->click(other, &partner, x, y);
        table_go(view, &table, other->cursor / partner.lanes);
        view->snaps_to_notable = other->snaps_to_notable;
    }
}
