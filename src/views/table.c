#include "views/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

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

void table_fit(struct buffer_view *view, const struct table *table, struct rect area)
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

void table_draw(const struct buffer_view *view, const struct table *table, struct panel *panel,
                struct rect area)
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
