#include "ui/panes/sweep_chart.h"

enum { TIME_WIDTH = 9, SIGN_WIDTH = 3, MAP_CELL_WIDTH = 10, RATIO_WIDTH = 5, WIDEST_VALUE = 24 };

/* Each variant's column and row, by name. A variant such as local=auto has neither. */
struct grid {
    struct strings columns, rows;
    const char *(*places)[2];
};

static struct grid lay_out(struct pool *pool, const struct sweep *sweep)
{
    struct grid grid = {.places = pool_alloc(pool, sweep->variant_count, sizeof *grid.places)};
    for (size_t i = 0; i < sweep->variant_count; i++) {
        const struct variant *variant = &sweep->variants[i];
        struct strings sides = strings_split(pool, sweep_value(sweep, variant, 0), "x");
        bool is_2d_size = sweep->axes.count == 1 && str_ends(sweep->axes.items[0].key, "local") &&
                          sides.count == 2;
        if (!is_2d_size && sweep->axes.count != 2)
            continue;
        strings_add_once(pool, &grid.columns,
                         grid.places[i][0] =
                             is_2d_size ? sides.items[0] : sweep_value(sweep, variant, 1));
        strings_add_once(pool, &grid.rows,
                         grid.places[i][1] =
                             is_2d_size ? sides.items[1] : sweep_value(sweep, variant, 0));
    }
    return grid;
}

static const char *sign_of(const struct sweep_chart *chart, const struct variant *variant)
{
    if (variant == chart->marked)
        return "A";
    return variant == sweep_best(chart->sweep) ? "*" : "";
}

static void draw_map_cell(struct pen *pen, const struct sweep_chart *chart,
                          const struct variant *variant)
{
    const struct variant *best = sweep_best(chart->sweep);
    static const char *const shades[] = {"█", "▓", "▒", "░"};
    static const enum style styles[] = {STYLE_GOOD, STYLE_VALUE, STYLE_TEXT, STYLE_DIM};
    if (!variant->result.is_ok || !best) {
        pen_cell_right(pen, variant->is_done ? STYLE_ERROR : STYLE_DIM,
                       variant->is_done ? "✗ " : "· ", MAP_CELL_WIDTH);
        return;
    }
    double ratio = (double)variant->result.time.median / (double)MAX(best->result.time.median, 1);
    size_t heat = (size_t)(ratio > 1.15) + (ratio > 2) + (ratio > 5);
    struct label time = label_format("%s%s%s", sign_of(chart, variant),
                                     units_time(variant->result.time.median).text, shades[heat]);
    pen_cell_right(pen, styles[heat], time.text, MAP_CELL_WIDTH);
}

static void draw_map(const struct sweep_chart *chart, struct panel *panel, const struct grid *grid)
{
    enum { LABEL_WIDTH = 6 };
    const struct sweep *sweep = chart->sweep;
    size_t cursor = chart->rows->cursor;
    const char *const *selected = grid->places[cursor];
    struct scroller columns = {selected[0] ? strings_find(&grid->columns, selected[0]) : 0};
    struct scroller rows = {selected[1] ? strings_find(&grid->rows, selected[1]) : 0};
    struct pen head = pen_on(rect_cut_top(&panel->inside, 1), 0);
    scroller_fit(&columns, grid->columns.count,
                 (panel->inside.width - LABEL_WIDTH) / MAP_CELL_WIDTH);
    scroller_fit(&rows, grid->rows.count, panel->inside.height);
    pen_cell(&head, STYLE_DIM, sweep->axes.count == 1 ? "y \\ x" : sweep->axes.items[0].key,
             LABEL_WIDTH);
    if (columns.top + columns.height < grid->columns.count)
        pen_write_at_end(&head, STYLE_HEADING, "→");
    for (size_t column = columns.top; column < grid->columns.count; column++)
        pen_cell_right(&head, STYLE_HEADING,
                       pool_format(panel->pool, "%s ", grid->columns.items[column]),
                       MAP_CELL_WIDTH);
    for (size_t i = 0; i < sweep->variant_count; i++) {
        int column = (int)strings_find(&grid->columns, grid->places[i][0]) - (int)columns.top;
        if (!grid->places[i][0] || column < 0)
            continue;
        struct pen pen = pen_on(panel->inside,
                                (int)strings_find(&grid->rows, grid->places[i][1]) - (int)rows.top);
        pen_cell_right(&pen, STYLE_HEADING, grid->places[i][1], LABEL_WIDTH);
        pen.x += column * MAP_CELL_WIDTH;
        pen.is_selected = i == cursor && panel->has_focus;
        draw_map_cell(&pen, chart, &sweep->variants[i]);
    }
    pen_write_at_end(&panel->title, STYLE_DIM, " █ near the best ▓ up to 2× ▒ 5× ░ more ");
}

static uint64_t slowest_time(const struct sweep *sweep)
{
    uint64_t slowest = 1;
    for (size_t i = 0; i < sweep->variant_count; i++)
        slowest = MAX(slowest, sweep->variants[i].result.time.median);
    return slowest;
}

/* The rest of a variant's row. */
static void draw_result(struct pen *pen, const struct sweep_chart *chart,
                        const struct variant *variant, uint64_t slowest, struct pool *pool)
{
    bool is_best = variant == sweep_best(chart->sweep);
    bool is_tied = variant != chart->marked && job_is_finished(&chart->sweep->job) &&
                   sweep_is_tied(chart->sweep, variant);
    if (variant->result.is_ok) {
        pen_cell_right(pen, STYLE_HEADING, units_time(variant->result.time.median).text,
                       TIME_WIDTH);
        pen_format(pen, variant == chart->marked ? STYLE_KEY : STYLE_GOOD, " %1s ",
                   is_tied ? "=" : sign_of(chart, variant));
        canvas_fill((struct rect){pen->x, pen->y, pen_room(pen), 1},
                    STYLE_TEXT); /* a selected bar would be lost in the selection */
        pen->is_selected = false;
        pen_bar(pen, is_best ? STYLE_GOOD : STYLE_VALUE,
                (double)variant->result.time.median / (double)slowest, pen_room(pen));
    } else if (variant->is_done) {
        pen_finish(pen, STYLE_ERROR, pool_format(pool, "  ✗ %s", variant->result.problem));
    }
}

static void draw_bars(const struct sweep_chart *chart, struct panel *panel)
{
    const struct sweep *sweep = chart->sweep;
    const char **names = pool_alloc(panel->pool, sweep->variant_count, sizeof *names);
    uint64_t slowest = slowest_time(sweep);
    int width = 0;
    for (size_t i = 0; i < sweep->variant_count; i++) {
        names[i] = point_name(panel->pool, &sweep->axes, sweep->variants[i].point);
        width = MAX(width, text_width(names[i]));
    }
    for (size_t i = chart->rows->top; i < scroller_end(chart->rows); i++) {
        struct pen pen = list_pen(panel, chart->rows, i);
        pen_cell(&pen, STYLE_TEXT, names[i], MIN(width, panel->inside.width / 2));
        draw_result(&pen, chart, &sweep->variants[i], slowest, panel->pool);
    }
    list_scrollbar(panel, chart->rows);
}

static int column_width(const struct axis *axis)
{
    int width = MAX(text_width(axis->key), RATIO_WIDTH);
    for (size_t v = 0; v < axis->values.count; v++)
        width = MAX(width, text_width(axis->values.items[v]));
    return MIN(width, WIDEST_VALUE) + 1;
}

/* Under a key's name: how much it changes the time. */
static void draw_effect(struct pen *pen, const struct sweep *sweep, size_t axis, int width)
{
    size_t place = 0;
    while (place < sweep->effects.count && sweep->effects.items[place].axis != axis)
        place++;
    const struct effect *effect = &sweep->effects.items[place];
    if (place < sweep->effects.count && effect->is_clear)
        pen_cell_right(pen, place ? STYLE_DIM : STYLE_NOTE,
                       label_format("%s×", units_figure(effect->ratio).text).text, width);
    else
        pen_cell_right(pen, STYLE_DIM, "·", width);
}

static void draw_table(const struct sweep_chart *chart, struct panel *panel)
{
    const struct sweep *sweep = chart->sweep;
    struct pen head = pen_on(chart->head, 0);
    struct pen effects = pen_on(chart->head, 1);
    int *widths = pool_alloc(panel->pool, sweep->axes.count, sizeof *widths);
    size_t end = chart->first_axis;
    for (; end < sweep->axes.count; end++) {
        widths[end] = column_width(&sweep->axes.items[end]);
        if (end > chart->first_axis && pen_room(&head) - widths[end] < TIME_WIDTH + SIGN_WIDTH)
            break;
        pen_cell_right(&head, STYLE_HEADING, sweep->axes.items[end].key, widths[end]);
        draw_effect(&effects, sweep, end, widths[end]);
    }
    pen_cell_right(&head, STYLE_HEADING, "time", TIME_WIDTH);
    pen_write(&effects, STYLE_DIM, "  effect");
    if (chart->first_axis || end < sweep->axes.count)
        pen_write_at_end(&panel->title, STYLE_DIM, " ← → more keys ");
    uint64_t slowest = slowest_time(sweep);
    for (size_t i = chart->rows->top; i < scroller_end(chart->rows); i++) {
        struct pen pen = list_pen(panel, chart->rows, i);
        for (size_t a = chart->first_axis; a < end; a++)
            pen_cell_right(&pen, STYLE_TEXT, sweep_value(sweep, sweep->ranking[i], a), widths[a]);
        draw_result(&pen, chart, sweep->ranking[i], slowest, panel->pool);
    }
    list_scrollbar(panel, chart->rows);
}

bool sweep_chart_is_table(const struct sweep *sweep)
{
    return sweep->search || sweep->axes.count > 2 || sweep->variant_count > AXIS_MOST_VALUES;
}

void sweep_chart_draw(const struct sweep_chart *chart, struct panel *panel)
{
    if (sweep_chart_is_table(chart->sweep)) {
        draw_table(chart, panel);
        return;
    }
    struct grid grid = lay_out(panel->pool, chart->sweep);
    if (grid.rows.count > 1 && grid.columns.count > 1)
        draw_map(chart, panel, &grid);
    else
        draw_bars(chart, panel);
}
