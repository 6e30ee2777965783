/* One buffer of the last run, as a table. Only the cells that show are read, so its size costs
 * nothing. */
#include "views/widgets.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/data.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The buffer that shows. Positions count components: element * lanes + component. */
struct table {
    const struct outcome *outcome;
    size_t index;
    struct contents_view contents;
    const struct summary *summary;
    size_t lanes, cells;
    enum cell_format format;
    const void *values;
};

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
    table->lanes = table->contents.buffer->type.component_count;
    table->cells = table->contents.buffer->count * table->lanes;
    table->format = view->format                                   ? view->format
                    : outcome_reads_as_text(outcome, table->index) ? CELLS_TEXT
                                                                   : CELLS_DECIMAL;
    const void *const moments[] = {table->contents.after, table->contents.before,
                                   table->contents.expected};
    table->values = moments[view->moment];
    return true;
}

static struct label hex_text(const struct table *table, size_t position)
{
    const struct type *type = &table->contents.buffer->type;
    const struct component *part = &type->components[position % table->lanes];
    static const enum scalar by_size[] = {
        [1] = SCALAR_UCHAR, [2] = SCALAR_USHORT, [4] = SCALAR_UINT, [8] = SCALAR_ULONG};
    size_t size = scalars[part->scalar].size;
    return label_format("%0*" PRIx64, (int)size * 2,
                        scalar_load(by_size[size], (const char *)table->values +
                                                       position / table->lanes * type->size +
                                                       part->offset)
                            .bits);
}

/* A real loses digits, rather than its end, to fit `width`. */
static struct label cell_text(const struct table *table, size_t position, int width)
{
    struct number value = type_load(&table->contents.buffer->type, table->values,
                                    position / table->lanes, position % table->lanes);
    if (table->format == CELLS_HEX)
        return hex_text(table, position);
    if (table->format == CELLS_TEXT) {
        double code = number_to_real(value);
        return code >= ' ' && code < 0x7f ? label_format("%c", (int)code) : label_format("·");
    }
    bool is_whole = value.kind != NUMBER_REAL || isnan(value.real) ||
                    (value.real == trunc(value.real) && fabs(value.real) < 1e9);
    struct label text = is_whole ? number_text(value, false) : label_format("%.6g", value.real);
    for (int digits = 5; value.kind == NUMBER_REAL && digits > 0 && (int)strlen(text.text) > width;
         digits--)
        text = label_format("%.*g", digits, value.real);
    return text;
}

/* From the extremes and a fixed sample, so that columns keep still while the table scrolls. */
static int widest_cell(const struct table *table)
{
    enum { SAMPLES = 97, WIDEST_REAL = 10 };
    int width = 1;
    for (size_t i = 0; i < SAMPLES; i++) {
        width = MAX(
            width,
            text_width(cell_text(table, (table->cells - 1) / (SAMPLES - 1) * i, WIDEST_REAL).text));
        width = MAX(
            width,
            text_width(
                cell_text(table, table->cells - 1 - MIN(i, table->cells - 1), WIDEST_REAL).text));
    }
    const struct number extremes[] = {table->summary->min, table->summary->max};
    for (size_t i = 0; table->format == CELLS_DECIMAL && i < COUNT_OF(extremes); i++) {
        int length = text_width(number_text(extremes[i], true).text);
        width = MAX(width, extremes[i].kind == NUMBER_REAL ? MIN(length, 8) : length);
    }
    return width;
}

/* Elements per row of the table, or 0 where rows just wrap. */
static size_t row_width(const struct buffer_view *view, const struct table *table)
{
    const struct shape *shape = &table->contents.buffer->shape;
    size_t width = view->row_width   ? view->row_width
                   : shape->rank > 1 ? shape->extent[0]
                                     : SIZE_MAX;
    return width == SIZE_MAX ? 0 : MIN(width, table->contents.buffer->count);
}

static struct label column_name(const struct buffer_view *view, const struct table *table,
                                size_t column)
{
    const char *lane = table->contents.buffer->type.components[column % table->lanes].name;
    if (!row_width(view, table))
        return table->lanes > 1 ? label_format("%s", lane) : label_format("+%zu", column);
    return label_format("%zu%s%s", column / table->lanes, *lane ? "." : "", lane);
}

/* A round number of cells per row keeps the indices easy to add up. */
static void wrap_rows(struct buffer_view *view, bool is_prose, int room)
{
    static const int round_counts[] = {64, 50, 32, 20, 16, 10, 8, 5, 4, 2};
    for (size_t i = 0; i < COUNT_OF(round_counts); i++) {
        int count = round_counts[i];
        int width = MAX(view->cell_width, !is_prose && count > 10 ? 4 : 0);
        if ((is_prose || count <= 20) && count * width <= room) {
            view->per_row = (size_t)MAX(count, 1);
            view->cell_width = width;
            return;
        }
    }
}

static void fit_table(struct buffer_view *view, const struct table *table, struct rect area)
{
    bool has_rows = row_width(view, table);
    bool is_prose = table->format == CELLS_TEXT;
    size_t cells_per_row = row_width(view, table) * table->lanes;
    view->per_row = MAX(MAX(cells_per_row, table->lanes), 1);
    view->label_width = text_width(label_format("%zu", has_rows ? (table->cells - 1) / view->per_row
                                                                : table->contents.buffer->count - 1)
                                       .text) +
                        1;
    view->cell_width = is_prose ? 1 : MAX(widest_cell(table), 2) + 1;
    for (size_t c = 0; !is_prose && c < MIN(table->lanes, 64); c++)
        view->cell_width = MAX(
            view->cell_width, text_width(column_name(view, table, view->per_row - 1 - c).text) + 1);
    if (!has_rows && table->lanes == 1)
        wrap_rows(view, is_prose, area.width - view->label_width);
    view->cursor = MIN(view->cursor, table->cells - 1);
    struct scroller rows = {view->cursor / view->per_row, view->top, 0, 0};
    struct scroller columns = {view->cursor % view->per_row, view->left, 0, 0};
    scroller_fit(&rows, (table->cells - 1) / view->per_row + 1, area.height - !is_prose);
    scroller_fit(&columns, view->per_row, (area.width - view->label_width) / view->cell_width);
    view->top = rows.top;
    view->left = columns.top;
    view->rows_shown = rows.height;
}

static void draw_cell(const struct buffer_view *view, const struct table *table, struct pen *pen,
                      size_t position, bool has_focus)
{
    size_t element = position / table->lanes;
    bool is_wrong = contents_mismatch(&table->contents, element, position % table->lanes);
    enum style style = contents_changed(&table->contents, element, position % table->lanes)
                           ? STYLE_CHANGED
                       : table->summary->changed ? STYLE_DIM
                                                 : STYLE_TEXT;
    struct label text = cell_text(table, position, view->cell_width - 1);
    pen->is_selected = has_focus && position == view->cursor;
    pen_cell_right(pen, is_wrong ? STYLE_MISMATCH : style,
                   is_wrong && table->format != CELLS_TEXT ? label_format("!%s", text.text).text
                                                           : text.text,
                   view->cell_width);
    pen->is_selected = false;
}

static void draw_table(const struct buffer_view *view, const struct table *table,
                       struct panel *panel, struct rect area)
{
    size_t end =
        MIN(view->per_row,
            view->left + (size_t)MAX((area.width - view->label_width) / view->cell_width, 1));
    if (table->format != CELLS_TEXT) {
        struct pen pen = pen_on(rect_cut_top(&area, 1), 0);
        pen.x += view->label_width;
        for (size_t column = view->left; column < MIN(end, table->cells); column++)
            pen_cell_right(&pen, STYLE_VALUE, column_name(view, table, column).text,
                           view->cell_width);
        if (end < view->per_row)
            pen_write_at_end(&pen, STYLE_DIM, "→");
    }
    for (size_t row = view->top;
         row < view->top + view->rows_shown && row * view->per_row < table->cells; row++) {
        struct pen pen = pen_on(area, (int)(row - view->top));
        pen_format(&pen, STYLE_VALUE, "%*zu ", view->label_width - 1,
                   row_width(view, table) ? row : row * view->per_row / table->lanes);
        for (size_t column = view->left;
             column < end && row * view->per_row + column < table->cells; column++)
            draw_cell(view, table, &pen, row * view->per_row + column, panel->has_focus);
    }
    canvas_scrollbar(panel->frame, view->top, view->rows_shown,
                     (table->cells - 1) / view->per_row + 1);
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
    fit_table(&app->buffer, &table, area);
    draw_table(&app->buffer, &table, panel, area);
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
