/* The buffer pane: which buffer of the last run shows, and the keys that move through it. */
#include "views/table.h"

#include "base/file.h"
#include "base/path.h"
#include "formats/data.h"

void buffer_view_free(struct buffer_view *view)
{
    text_replace(&view->name, NULL);
    *view = (struct buffer_view){0};
}

static int interest(const struct outcome *outcome, size_t index)
{
    const struct plan_buffer *buffer = &outcome->plan.buffers[index];
    const struct summary *summary = &outcome->result.summaries[index];
    return plan_buffer_has_contents(buffer)
               ? 1 + !buffer->read_only + 2 * (summary->changed > 0) + 4 * (summary->mismatches > 0)
               : 0;
}

static bool open_table(const struct app *app, struct table *table)
{
    const struct buffer_view *view = &app->buffer;
    const struct outcome *outcome = app->workspace->runner ? app->workspace->runner->outcome : NULL;
    *table = (struct table){.outcome = outcome};
    int best = 0;
    for (size_t i = 0; outcome && i < outcome->plan.buffer_count; i++) {
        int score =
            interest(outcome, i) * (str_equal(outcome->plan.buffers[i].name, view->name) ? 100 : 1);
        if (score > best) {
            best = score;
            table->index = i;
        }
    }
    if (!outcome || !best)
        return false;
    table->contents = outcome_view(outcome, table->index);
    table->summary = &outcome->result.summaries[table->index];
    table->lanes = outcome->plan.buffers[table->index].type.component_count;
    table->cells = outcome->plan.buffers[table->index].count * table->lanes;
    table->format = view->format                                   ? view->format
                    : outcome_reads_as_text(outcome, table->index) ? CELLS_TEXT
                                                                   : CELLS_DECIMAL;
    const void *const moments[] = {table->contents.after, table->contents.before,
                                   table->contents.expected};
    table->values = moments[view->moment];
    return true;
}

static const char *describe_cursor(struct pool *pool, const struct buffer_view *view,
                                   const struct table *table)
{
    const struct contents_view *contents = &table->contents;
    const struct type *type = &contents->buffer->type;
    size_t element = view->cursor / table->lanes;
    struct strbuf text = {0};
    strbuf_format(&text, "%s = %s", contents_element_name(pool, contents->buffer, element),
                  type_element_text(pool, type, contents->after, element));
    if (contents_element_mismatch(contents, element))
        strbuf_format(&text, ", expected %s",
                      type_element_text(pool, type, contents->expected, element));
    if (contents_element_changed(contents, element))
        strbuf_format(&text, ", was %s", type_element_text(pool, type, contents->before, element));
    else
        strbuf_add(&text, ", unchanged");
    return strbuf_finish(&text, pool);
}

static void select_buffer(struct app *app, size_t index)
{
    struct table table;
    if (!open_table(app, &table) || index >= table.outcome->plan.buffer_count)
        return;
    struct buffer_view *view = &app->buffer;
    const struct plan_buffer *buffer = &table.outcome->plan.buffers[index];
    text_replace(&view->name, buffer->name);
    view->cursor = view->cursor / table.lanes *
                   buffer->type.component_count; /* the same element, to compare */
    view->moment = MOMENT_AFTER;
    if (!type_same_layout(&buffer->type, &table.contents.buffer->type))
        view->format = CELLS_AUTOMATIC;
}

static void draw_tabs(struct app *app, struct panel *panel, const struct table *table)
{
    static const char *const moments[] = {"", " before", " expected"};
    const struct plan *plan = &table->outcome->plan;
    const struct plan_buffer *shown = table->contents.buffer;
    int width = 0;
    size_t first = table->index + 1;
    while (first > 0 &&
           (width += text_width(plan->buffers[first - 1].name) + 2) <= pen_room(&panel->title))
        first--;
    for (size_t i = MIN(first, table->index); i < plan->buffer_count; i++) {
        int from = panel->title.x;
        if (!plan_buffer_has_contents(&plan->buffers[i]))
            continue;
        pen_format(&panel->title,
                   i != table->index  ? STYLE_DIM
                   : panel->has_focus ? STYLE_FOCUS
                                      : STYLE_HEADING,
                   i == table->index ? "[%s]" : " %s ", plan->buffers[i].name);
        app_hotspot(app, &panel->title, from, select_buffer, i);
    }
    pen_write_at_end(
        &panel->title, app->buffer.moment ? STYLE_WARNING : STYLE_VALUE,
        pool_format(panel->pool, " %s[%s]%s%s ", shown->type.name, shape_text(&shown->shape).text,
                    table->format == CELLS_HEX ? " hex" : "", moments[app->buffer.moment]));
}

static void buffer_draw(struct app *app, struct panel *panel)
{
    const struct workspace *workspace = app->workspace;
    struct table table;
    if (!open_table(app, &table)) {
        bool is_busy = !workspace->runner || workspace->runner->busy;
        pen_write(&panel->title, panel->has_focus ? STYLE_FOCUS : STYLE_HEADING, " Buffers ");
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         table.outcome ? "This kernel has no buffer to show."
                         : is_busy     ? "No result yet."
                         : findings_first_error(&workspace->findings)
                             ? "No result. The log tells why."
                             : "No result yet; r runs it.");
        return;
    }
    struct rect area = panel->inside;
    struct pen figures = pen_on(rect_cut_bottom(&area, area.height > 2), 0);
    draw_tabs(app, panel, &table);
    table_fit(&app->buffer, &table, area);
    table_draw(&app->buffer, &table, panel, area);
    pen_finish(&figures, STYLE_TEXT, outcome_range_text(panel->pool, table.outcome, table.index));
    const char *verdict = outcome_change_text(panel->pool, table.outcome, table.index);
    enum style style = table.summary->mismatches                       ? STYLE_ERROR
                       : plan_buffer_has_expect(table.contents.buffer) ? STYLE_GOOD
                                                                       : STYLE_TEXT;
    if (text_width(verdict) + 2 > pen_room(&panel->remark))
        verdict = str_replace_all(panel->pool, verdict,
                                  label_format(" of %zu", table.contents.buffer->count).text, "");
    if (workspace->is_stale)
        pen_write(&panel->remark, STYLE_WARNING,
                  workspace->runner->busy || workspace->is_live
                      ? " an earlier result "
                      : " an earlier result; r runs again ");
    else
        pen_format(&panel->remark, style, " %s ", verdict);
    if (panel->has_focus)
        app->hint = describe_cursor(panel->pool, &app->buffer, &table);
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
    select_buffer(app, index);
}

bool buffer_show(struct app *app, const char *name, int64_t index)
{
    struct table table;
    const struct plan_buffer *buffer =
        open_table(app, &table) ? plan_buffer(&table.outcome->plan, name) : NULL;
    if (!buffer || !plan_buffer_has_contents(buffer))
        return false;
    select_buffer(app, (size_t)(buffer - table.outcome->plan.buffers));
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
    size_t index =
        count == 1
            ? numbers[0]
            : size_add(size_multiply(numbers[0], app->buffer.per_row / table.lanes), numbers[1]);
    if (index >= buffer->count)
        app_say(app, STYLE_WARNING, "%s ends at index %zu.", buffer->name, buffer->count - 1);
    app->buffer.cursor = MIN(index, buffer->count - 1) * table.lanes;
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

/* Looks at a bounded stretch per key, so that a huge buffer cannot freeze the screen. */
static void next_difference(struct app *app, const struct table *table)
{
    enum { STRETCH = 1 << 20 };
    const struct summary *summary = table->summary;
    size_t count = table->contents.buffer->count;
    size_t first = summary->mismatches ? summary->first_mismatch : summary->first_changed;
    size_t index = MAX(app->buffer.cursor / table->lanes + 1, first);
    size_t end = MIN(index + STRETCH, count);
    if (!summary->mismatches && !summary->changed) {
        app_say(app, STYLE_NOTE, "Nothing in %s changed.", table->contents.buffer->name);
        return;
    }
    while (index < end &&
           !(summary->mismatches ? contents_element_mismatch
                                 : contents_element_changed)(&table->contents, index))
        index++;
    if (index == end && end < count)
        app_say(app, STYLE_NOTE, "None up to here; n looks further.");
    app->buffer.cursor = (index == count ? first : index - (index == end)) * table->lanes;
}

static void move_cursor(struct buffer_view *view, const struct table *table, enum action action)
{
    size_t per_row = MAX(view->per_row, 1);
    struct scroller rows = {view->cursor / per_row, 0, (table->cells - 1) / per_row + 1,
                            view->rows_shown};
    scroller_move(&rows, action_motion(action));
    if (action == ACTION_FIRST || action == ACTION_LAST)
        view->cursor = action == ACTION_FIRST ? 0 : table->cells;
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        view->cursor = action == ACTION_RIGHT ? view->cursor + 1 : MAX(view->cursor, 1) - 1;
    else
        view->cursor = rows.cursor * per_row + view->cursor % per_row;
    view->cursor = MIN(view->cursor, table->cells - 1);
}

static bool buffer_act(struct app *app, enum action action)
{
    struct buffer_view *view = &app->buffer;
    struct table table;
    if (!open_table(app, &table))
        return false;
    if (action >= ACTION_UP && action <= ACTION_RIGHT)
        move_cursor(view, &table, action);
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

static void buffer_click(struct app *app, int x, int y)
{
    struct buffer_view *view = &app->buffer;
    struct table table;
    if (!open_table(app, &table) || !view->cell_width)
        return;
    size_t column = view->left + (size_t)(MAX(x - view->label_width, 0) / view->cell_width);
    view->cursor =
        MIN((view->top + (size_t)MAX(y - (table.format != CELLS_TEXT), 0)) * view->per_row +
                MIN(column, view->per_row - 1),
            table.cells - 1);
}

const struct pane buffer_pane = {
    .name = "Buffers",
    .help = "What a buffer holds after one pass. Values that the kernel changed are bold, and "
            "those that differ from expect have a ! before them. "
            "The status line tells the selected element's exact value, what it was before, and "
            "what was expected.",
    .draw = buffer_draw,
    .act = buffer_act,
    .click = buffer_click,
};
