/* The line plot: values against their index. A column of many elements spans all their values. */
#include "ui/buffer/picture.h"

#include "ui/terminal/terminal.h"

#include <math.h>

/* What one column of the chart shows, in pixels from the bottom. */
struct stroke {
    int low, high; /* none if low is above high */
    const struct bin *bin;
};

struct plot {
    const struct buffer_view *view;
    const struct viewport *viewport;
    struct range range;
    const struct bin *bins;
};

static int level_of(const struct plot *plot, double value)
{
    int pixels = 2 * plot->viewport->area.height;
    return MIN((int)(range_fraction(plot->range, value) * pixels), pixels - 1);
}

/* Columns and bins count from the chart's left. A bin has one column or several. */
static size_t bin_at(const struct viewport *viewport, int column)
{
    return (size_t)column * viewport->across.bins / (size_t)viewport->area.width;
}

static int middle_of(const struct plot *plot, size_t bin)
{
    return (int)((2 * bin + 1) * (size_t)plot->viewport->area.width /
                 (2 * plot->viewport->across.bins));
}

/* Between the middles of two bins, the line runs straight. */
static struct stroke stroke_at(const struct plot *plot, int column)
{
    size_t at = bin_at(plot->viewport, column);
    const struct bin *bin = &plot->bins[at];
    int middle = middle_of(plot, at);
    size_t next = column > middle ? at + 1 : at - 1;
    if (bin->traits & TRAIT_FINITE && column == middle)
        return (struct stroke){level_of(plot, bin->min), level_of(plot, bin->max), bin};
    if (next >= plot->viewport->across.bins ||
        !(bin->traits & plot->bins[next].traits & TRAIT_FINITE))
        return (struct stroke){1, 0, bin};
    double way = (double)(column - middle) / (middle_of(plot, next) - middle);
    int level = level_of(plot, range_value((struct range){bin->mean, plot->bins[next].mean}, way));
    return (struct stroke){level, level, bin};
}

/* Reaches halfway to a neighbour, so that a steep line has no holes. */
static void join(struct stroke *stroke, struct stroke own, struct stroke other)
{
    if (own.low > own.high || other.low > other.high)
        return;
    stroke->high = MAX(stroke->high, own.high + (other.low - own.high - 1) / 2);
    stroke->low = MIN(stroke->low, own.low - (own.low - other.high) / 2);
}

static void draw_stroke(const struct plot *plot, int column)
{
    static const char *const signs[2][4] = {{"", "_", "\"", "#"}, {"", "▄", "▀", "█"}};
    const struct rect area = plot->viewport->area;
    struct stroke own = stroke_at(plot, column);
    struct stroke stroke = own;
    if (column > 0)
        join(&stroke, own, stroke_at(plot, column - 1));
    if (column + 1 < area.width)
        join(&stroke, own, stroke_at(plot, column + 1));
    const struct bin *bin = stroke.bin;
    bool is_changed = bin->traits & TRAIT_CHANGED;
    /* A spread to both sides is a lighter band with the mean through it; a spike is solid. */
    int mean = level_of(plot, bin->mean);
    bool is_band = MIN(level_of(plot, bin->max) - mean, mean - level_of(plot, bin->min)) >= 2;
    for (int line = stroke.low / 2; stroke.low <= stroke.high && line <= stroke.high / 2; line++) {
        struct pen pen = pen_on(area, area.height - 1 - line);
        int halves = (stroke.low <= 2 * line) + 2 * (stroke.high > 2 * line);
        pen.x += column;
        if (!is_changed)
            pen_write(&pen, STYLE_DIM, halves == 3 ? ":" : terminal_has_unicode() ? "·" : ".");
        else if (is_band && line != mean / 2)
            pen_write(&pen, STYLE_PLOT, terminal_has_unicode() ? "▒" : "|");
        else
            pen_write(&pen, STYLE_PLOT, signs[terminal_has_unicode()][halves]);
    }
}

/* Fault signs go along the top. With room, each element gets a dot, and then its value. */
static void draw_points(const struct plot *plot)
{
    const struct table *table = &plot->view->table;
    const struct rect area = plot->viewport->area;
    int room = area.width / (int)plot->viewport->across.bins;
    bool has_values = room > 2 && room > MIN(table_widest_cell(table), 6) && area.height > 2;
    for (size_t at = 0; at < plot->viewport->across.bins; at++) {
        const struct bin *bin = &plot->bins[at];
        int x = area.x + middle_of(plot, at);
        int line = area.height - 1 - level_of(plot, bin->mean) / 2;
        struct pen pen = pen_on(area, line);
        pen.x = x;
        if (room > 2 && bin->traits & TRAIT_FINITE)
            pen_write(&pen, bin->traits & TRAIT_CHANGED ? STYLE_HEADING : STYLE_DIM, "●");
        if (has_values && bin->traits & TRAIT_FINITE) {
            size_t position = (plot->viewport->across.start + at) * table->lanes;
            struct label text =
                table_cell_text(table, position + picture_lane(plot->view), room - 1);
            pen = pen_on(area, line ? line - 1 : 1);
            pen.x =
                MAX(MIN(x - text_width(text.text) / 2, pen.right - text_width(text.text)), area.x);
            pen_write(&pen, STYLE_TEXT, text.text);
        }
        pen = pen_on(area, 0);
        pen.x = x;
        if (fault_sign(bin->traits))
            pen_write_on(&pen, fault_pixel(bin->traits), fault_sign(bin->traits));
    }
}

static size_t cursor_bin(const struct plot *plot)
{
    return axis_bins_bin(&plot->viewport->across, view_element(plot->view));
}

static void draw_ruler(const struct plot *plot)
{
    const struct buffer_view *view = plot->view;
    const struct viewport *viewport = plot->viewport;
    struct pen pen = pen_on(view->area, viewport->area.height);
    size_t end = viewport->across.start + viewport->across.length;
    int widest = text_width(label_format("%zu", end - 1).text);
    size_t step = round_step((double)viewport->across.length * (widest + 2) / viewport->area.width,
                             view->table.buffer->count);
    int cursor = viewport->area.x + middle_of(plot, cursor_bin(plot));
    for (size_t at = size_round_up(viewport->across.start, step); at < end; at += step)
        axis_label(&pen, viewport->area.x + middle_of(plot, axis_bins_bin(&viewport->across, at)),
                   label_format("%zu", at).text, view->pane.panel.has_focus ? cursor : -1);
    axis_cursor(view, pen, cursor);
}

/* What the cursor is drawn to in a column: a fault, or the tip of a spike. */
static size_t notable_element(const struct plot *plot, const struct bin *bin)
{
    double middle = range_fraction(plot->range, bin->mean);
    double above = range_fraction(plot->range, bin->max) - middle;
    double below = middle - range_fraction(plot->range, bin->min);
    if (bin->traits & TRAITS_ALARMING)
        return bin->alarm_at;
    return fabs(above - below) < 0.1 ? NO_ELEMENT : above > below ? bin->max_at : bin->min_at;
}

static const void *layout(struct buffer_view *view)
{
    enum { FEWEST = 4 };
    size_t count = view->table.buffer->count;
    struct viewport *viewport = &view->plot;
    struct axis_bins *across = &viewport->across;
    struct series series = table_series(&view->table, picture_lane(view));
    struct plot *plot = pool_alloc(view->pane.panel.pool, 1, sizeof *plot);
    size_t length = count;
    unsigned steps = 0;
    for (; steps < viewport->zoom && length > FEWEST; steps++)
        length = MAX(round_step((double)length / 3, 1), FEWEST);
    viewport->zoom = steps;
    across->start = window_follow(across->start, across->length, length, count, view_element(view));
    across->length = length;
    *plot = (struct plot){view, viewport};
    plot->range = picture_range_within(view, series.component, across->start, length);
    /* Room for the usual labels keeps the chart still while its range changes. */
    viewport->area = chart_inside(view->area, plot->range, picture_is_whole(view),
                                  view->area.width > 30 ? 5 : 0);
    if (rect_is_empty(viewport->area))
        return NULL;
    struct grid grid = grid_along(count, across->start, length, (size_t)viewport->area.width);
    plot->bins = downsample_cache_reduce(view->cache, &series, &grid)->bins;
    *across = grid.across;
    downsample_cache_hurry(view->cache);
    picture_snap(view, notable_element(plot, &plot->bins[cursor_bin(plot)]));
    return plot;
}

static void draw(const struct buffer_view *view)
{
    const struct plot *plot = view->layout;
    const struct rect area = plot->viewport->area;
    chart_draw_axes(view->area, area, plot->range, picture_is_whole(view));
    for (int line = 0; view->pane.panel.has_focus && line < area.height; line++) {
        struct pen pen = pen_on(area, line);
        pen.x += middle_of(plot, cursor_bin(plot));
        pen_write(&pen, STYLE_WARNING, "│");
    }
    for (int column = 0; column < area.width; column++)
        draw_stroke(plot, column);
    draw_points(plot);
    draw_ruler(plot);
}

static void move(struct buffer_view *view, enum motion motion)
{
    const struct axis_bins *across = &view->plot.across;
    size_t element = view_element(view);
    if (rect_is_empty(view->plot.area))
        return;
    size_t distance =
        motion == MOTION_UP || motion == MOTION_DOWN ? MAX(across->length / 8, 1) : across->length;
    size_t bin =
        axis_bins_bin(across, CLAMP(element, across->start, across->start + across->length - 1));
    if (motion == MOTION_RIGHT)
        view_go(view, axis_bins_position(across, bin + 1));
    else if (motion == MOTION_LEFT)
        view_go(view, MAX(axis_bins_position(across, bin), 1) - 1);
    else
        view_go(view,
                motion_is_forwards(motion) ? element + distance : element - MIN(distance, element));
    view->snaps_to_notable = true;
}

static void click(struct buffer_view *view, int x, int y)
{
    const struct viewport *viewport = &view->plot;
    if (!rect_holds(viewport->area, x, y))
        return;
    view_go(view, axis_bins_position(&viewport->across, bin_at(viewport, x - viewport->area.x)));
    view->snaps_to_notable = true;
}

const struct viewer plot_viewer = {layout, draw, move, click};
