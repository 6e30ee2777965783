#include "views/picture.h"

#include <math.h>

static void widen(struct range *range, double low, double high)
{
    *range = (struct range){fmin(range->low, low), fmax(range->high, high)};
}

/* The worker's summary serves where it can; it mixes all components, and counts infinities. */
static void widen_to_table(struct range *range, struct survey *survey, const struct table *table,
                           size_t component)
{
    enum { BINS = 256 };
    double min = number_to_real(table->summary->min);
    double max = number_to_real(table->summary->max);
    if (table->lanes == 1 && table->values == table->contents.after && isfinite(min) &&
        isfinite(max)) {
        widen(range, min, max);
        return;
    }
    size_t count = table->contents.buffer->count;
    struct series series = {table->contents, table->values, component};
    struct grid grid = grid_along(count, 0, count, BINS);
    const struct reduction *reduction = survey_reduce(survey, &series, &grid);
    survey_hurry(survey);
    for (size_t i = 0; i < grid.columns; i++)
        widen(range, reduction->bins[i].min, reduction->bins[i].max);
}

struct range picture_range(const struct scene *scene, size_t first, size_t count)
{
    const struct table *table = scene->table;
    struct range range = {INFINITY, -INFINITY};
    struct table before = *table;
    before.values = table->contents.before;
    for (size_t c = first; c < first + count; c++) {
        widen_to_table(&range, scene->view->survey, table, c);
        if (scene->peer && scene->peer->index == table->index)
            widen_to_table(&range, scene->view->survey, scene->peer, c);
        if (table->owners && viewers[table->kind] != &grid_viewer)
            widen_to_table(&range, scene->view->survey, &before, c);
    }
    return range.low <= range.high ? range : (struct range){0, 0};
}

double range_fraction(struct range range, double value)
{
    double half = range.high / 2 - range.low / 2; /* the whole may overflow */
    return half > 0 ? CLAMP((value / 2 - range.low / 2) / half, 0, 1) : 0.5;
}

double range_value(struct range range, double fraction)
{
    return range.low * (1 - fraction) + range.high * fraction;
}

struct mosaic picture_mosaic(const struct buffer_view *view, const struct table *table)
{
    const struct plan_buffer *buffer = table->contents.buffer;
    struct shape line = shape_line(buffer->count);
    if (view->row_width && view->row_width != SIZE_MAX)
        return mosaic_of_rows(buffer->count, view->row_width);
    return mosaic_of_shape(view->row_width ? &line : &buffer->shape);
}

size_t picture_lane(const struct scene *scene)
{
    return scene->view->cursor % scene->table->lanes;
}

bool picture_is_in_colour(const struct buffer_view *view, const struct table *table)
{
    return table->kind == VIEW_IMAGE && table->lanes > 1 && !view->shows_one_channel;
}

const char *picture_lane_name(const struct buffer_view *view, const struct table *table)
{
    return table->kind == VIEW_TABLE || picture_is_in_colour(view, table)
               ? ""
               : table->contents.buffer->type.components[view->cursor % table->lanes].name;
}

struct label picture_number(double value)
{
    bool is_plain = fabs(value) < 1e9 && (value == trunc(value) || fabs(value) >= 100);
    return is_plain ? label_format("%.0f", value + 0.0) : label_format("%.3g", value);
}

const char *alarm_sign(unsigned traits)
{
    return traits & TRAIT_NAN        ? "N"
           : traits & TRAIT_INFINITE ? "∞"
           : traits & TRAIT_MISMATCH ? "!"
                                     : NULL;
}

/* Colours that no map has. */
struct pixel alarm_pixel(unsigned traits)
{
    bool is_finite = !(traits & (TRAIT_NAN | TRAIT_INFINITE));
    return (struct pixel){PIXEL_STRIKING, shade_of_rgb(is_finite ? 0xff0000 : 0x00ff00), ' '};
}

size_t window_follow(size_t start, size_t old_length, size_t length, size_t total, size_t cursor)
{
    if (length != old_length || cursor < start || cursor - start >= length)
        start = cursor - MIN(cursor, length / 2);
    return MIN(start, total - MIN(length, total));
}

void ruler_label(struct pen *pen, int x, const char *text)
{
    if (x < pen->x || x + text_width(text) > pen->right)
        return;
    pen->x = x;
    pen_write(pen, STYLE_VALUE, text);
    pen->x++;
}

struct rect chart_axes(struct rect area, struct range range, bool is_whole, int least_label_width)
{
    enum { MOST_STEPS = 4 };
    struct rect foot = rect_cut_bottom(&area, area.height > 1);
    int steps = area.height >= ROOMY ? MOST_STEPS : area.height >= 5 ? 2 : 1;
    struct label labels[MOST_STEPS + 1];
    int rows[MOST_STEPS + 1];
    int count = 0;
    int width = least_label_width;
    for (int step = 0; step <= steps; step++) {
        double value = range_value(range, (double)step / steps);
        value = is_whole ? round(value) : value;
        int row = area.height - 1 -
                  MIN((int)(range_fraction(range, value) * area.height), area.height - 1);
        labels[count] = picture_number(value);
        width = MAX(width, text_width(labels[count].text));
        rows[count] = row;
        count += count == 0 || row != rows[count - 1];
    }
    struct rect side = rect_cut_left(&area, width + 1 <= area.width / 2 ? width + 1 : 1);
    for (int row = 0, next = count - 1; row < side.height; row++) {
        struct pen pen = pen_on(side, row);
        bool has_label = next >= 0 && rows[next] == row;
        pen_write_at_end(&pen, STYLE_BORDER, has_label ? "┤" : "│");
        if (has_label)
            pen_write_at_end(&pen, STYLE_VALUE, labels[next--].text);
    }
    struct pen pen = pen_on(foot, 0);
    pen.x += side.width - 1;
    for (const char *piece = "└"; pen_room(&pen); piece = "─")
        pen_write(&pen, STYLE_BORDER, piece);
    return area;
}
