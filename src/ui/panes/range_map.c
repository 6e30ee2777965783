/* An NDRange as a map. A cell is a work-item, or from farther away a work-group. One dimension is
 * wrapped into rows, and of three only the cursor's slice shows. */
#include "ui/panes/range_map.h"

#include "ui/terminal/pixels.h"

enum { PLAIN_CELL = 2 };

/* The range in cells. */
struct chart {
    size_t unit[3];   /* work-items to a cell */
    size_t extent[3]; /* in cells */
    size_t run;       /* cells of a row between two gaps */
    size_t columns, rows;
    int cell_width;
    bool has_ids;
};

size_t range_group_of(const struct step_range *range, const size_t item[3])
{
    size_t id[3];
    for (unsigned axis = 0; axis < 3; axis++)
        id[axis] = item[axis] / range->local.extent[axis];
    return groups_number(&range->grid, id);
}

static struct label cell_id(const struct step_range *range, bool shows_groups, const size_t cell[3])
{
    const size_t *offset = shows_groups ? (const size_t[3]){0} : range->step->range.offset;
    return range->global.rank == 1
               ? label_format("%zu", cell[0] + offset[0])
               : label_format("%zu,%zu", cell[0] + offset[0], cell[1] + offset[1]);
}

static size_t columns_within(const struct chart *chart, int width)
{
    size_t room = (size_t)MAX(width, 0) + 1;
    size_t run_width = size_add(size_multiply(chart->run, (size_t)chart->cell_width), 1);
    size_t rest = room % run_width;
    return MAX(room / run_width * chart->run + (rest ? rest - 1 : 0) / (size_t)chart->cell_width,
               1);
}

/* Whole groups to a row, or where one is too wide, rows that it fills. */
static size_t wrapped_columns(const struct chart *chart, int width)
{
    size_t fitting = columns_within(chart, width);
    if (fitting >= chart->extent[0])
        return chart->extent[0];
    if (fitting >= chart->run)
        return fitting / chart->run * chart->run;
    size_t columns = fitting;
    while (chart->run % columns)
        columns--;
    return 3 * columns > fitting ? columns : fitting;
}

static struct chart chart_of(const struct step_range *range, bool shows_groups, struct rect area)
{
    struct chart chart = {.run = shows_groups ? SIZE_MAX : range->local.extent[0]};
    size_t last[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        chart.unit[axis] = shows_groups ? range->local.extent[axis] : 1;
        chart.extent[axis] = (shows_groups ? &range->grid : &range->global)->extent[axis];
        last[axis] = chart.extent[axis] - 1;
    }
    chart.cell_width = text_width(cell_id(range, shows_groups, last).text) + 1;
    chart.has_ids =
        range->global.rank == 1 || columns_within(&chart, area.width) >= chart.extent[0];
    chart.cell_width = chart.has_ids ? chart.cell_width : PLAIN_CELL;
    chart.columns = range->global.rank == 1 ? wrapped_columns(&chart, area.width) : chart.extent[0];
    chart.rows =
        range->global.rank == 1 ? (chart.extent[0] - 1) / chart.columns + 1 : chart.extent[1];
    return chart;
}

/* Unless the user chose, the work-items show as long as a few groups of them fit. */
static bool should_show_groups(const struct range_map *map, struct rect area)
{
    const struct step_range *range = &map->range;
    if (map->level != LEVEL_AUTOMATIC)
        return map->level == LEVEL_GROUPS;
    struct chart chart = chart_of(range, false, area);
    size_t shown = MIN(columns_within(&chart, area.width), chart.columns) *
                   MIN((size_t)area.height, chart.rows);
    return shape_count(&range->grid) > 2 &&
           shown / 2 < range->local.extent[0] * range->local.extent[1];
}

static void place_of(const struct step_range *range, const struct chart *chart,
                     const size_t item[3], size_t *column, size_t *row)
{
    size_t x = item[0] / chart->unit[0];
    *column = x % chart->columns;
    *row = range->global.rank == 1 ? x / chart->columns : item[1] / chart->unit[1];
}

/* The work-item in that cell that has the cursor's place within its own. False past the end. */
static bool item_at(const struct range_map *map, const struct chart *chart, size_t column,
                    size_t row, size_t item[3])
{
    const struct step_range *range = &map->range;
    size_t cell[3] = {column, row, map->cursor[2] / chart->unit[2]};
    if (range->global.rank == 1) {
        cell[0] += row * chart->columns;
        cell[1] = 0;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        item[axis] = MIN(cell[axis] * chart->unit[axis] + map->cursor[axis] % chart->unit[axis],
                         range->global.extent[axis] - 1);
    return cell[0] < chart->extent[0] && cell[1] < chart->extent[1];
}

static struct pixel look_of(const struct step_range *range, const struct group_stepper *stepper,
                            const size_t item[3])
{
    size_t group = range_group_of(range, item);
    enum group_scope scope = stepper ? stepper->wanted.scope : GROUPS_EACH;
    if (scope == GROUPS_EACH)
        return pixel_of_group((uint32_t)group, GROUP_EQUAL);
    if (group == stepper->wanted.group)
        return pixel_of_group((uint32_t)group, GROUP_CURRENT);
    return scope == GROUPS_UP_TO && group < stepper->wanted.group
               ? pixel_of_group((uint32_t)group, GROUP_OTHER)
               : (struct pixel){PIXEL_EMPTY};
}

static bool is_cut_short(const struct step_range *range, const size_t item[3])
{
    bool is_short = false;
    for (unsigned axis = 0; axis < 3; axis++)
        is_short |= item[axis] >= range->global.extent[axis] / range->local.extent[axis] *
                                      range->local.extent[axis];
    return is_short;
}

static void draw_cell(struct pen *pen, const struct range_map *map, const struct chart *chart,
                      const size_t item[3], struct pixel look)
{
    size_t cell[3] = {item[0] / chart->unit[0], item[1] / chart->unit[1], 0};
    bool is_cursor = item[0] == map->cursor[0] && item[1] == map->cursor[1];
    bool is_short = is_cut_short(&map->range, item);
    struct label id = chart->has_ids ? cell_id(&map->range, map->shows_groups, cell)
                      : look.letter  ? label_format("%c", look.letter)
                                     : label_format(".");
    struct label text = label_format("%*s%s", chart->cell_width - 1, id.text,
                                     is_cursor  ? "◂"
                                     : is_short ? "!"
                                                : " ");
    if (is_cursor || is_short || look.kind == PIXEL_EMPTY)
        pen_write(pen, is_cursor ? STYLE_SELECTION : is_short ? STYLE_ERROR : STYLE_DIM, text.text);
    else
        pen_write_on(pen, look, text.text);
}

void range_map_layout(struct range_map *map, struct rect area)
{
    map->area = area;
    map->shows_groups = should_show_groups(map, area);
    struct chart chart = chart_of(&map->range, map->shows_groups, area);
    place_of(&map->range, &chart, map->cursor, &map->columns.cursor, &map->rows.cursor);
    size_t fitting =
        columns_within(&chart, area.width - (columns_within(&chart, area.width) < chart.columns));
    scroller_fit(&map->columns, chart.columns, (int)fitting);
    scroller_fit(&map->rows, chart.rows, area.height);
}

void range_map_draw(const struct range_map *map, const struct group_stepper *stepper)
{
    struct chart chart = chart_of(&map->range, map->shows_groups, map->area);
    for (size_t row = map->rows.top; row < scroller_end(&map->rows); row++) {
        struct pen pen = pen_on(map->area, (int)(row - map->rows.top));
        size_t item[3];
        for (size_t column = map->columns.top;
             column < scroller_end(&map->columns) && item_at(map, &chart, column, row, item);
             column++) {
            if (column > map->columns.top && column % chart.run == 0)
                pen_write(&pen, STYLE_BORDER, "│");
            draw_cell(&pen, map, &chart, item, look_of(&map->range, stepper, item));
        }
    }
}

static void go_to(struct range_map *map, const struct chart *chart, size_t column, size_t row)
{
    size_t item[3];
    item_at(map, chart, MIN(column, chart->columns - 1), MIN(row, chart->rows - 1), item);
    for (unsigned axis = 0; axis < 3; axis++)
        map->cursor[axis] = item[axis];
}

void range_map_move(struct range_map *map, enum motion motion)
{
    const struct step_range *range = &map->range;
    struct chart chart = chart_of(range, map->shows_groups, map->area);
    bool turns_slice =
        range->global.rank == 3 && (motion == MOTION_PAGE_UP || motion == MOTION_PAGE_DOWN);
    if (motion == MOTION_FIRST || motion == MOTION_LAST) {
        for (unsigned axis = 0; axis < 3; axis++)
            map->cursor[axis] = motion == MOTION_FIRST ? 0 : range->global.extent[axis] - 1;
    } else if (turns_slice || motion == MOTION_LEFT || motion == MOTION_RIGHT) {
        unsigned axis = turns_slice ? 2 : 0;
        size_t *at = &map->cursor[axis];
        if (motion == MOTION_RIGHT || motion == MOTION_PAGE_DOWN)
            *at += range->global.extent[axis] - *at > chart.unit[axis] ? chart.unit[axis] : 0;
        else
            *at -= *at >= chart.unit[axis] ? chart.unit[axis] : 0;
    } else if (range->global.rank == 3 &&
               (motion == MOTION_UP
                    ? !map->rows.cursor && map->cursor[2] >= chart.unit[2]
                    : map->rows.cursor + 1 == chart.rows &&
                          range->global.extent[2] - map->cursor[2] > chart.unit[2])) {
        map->cursor[2] =
            motion == MOTION_UP ? map->cursor[2] - chart.unit[2] : map->cursor[2] + chart.unit[2];
        go_to(map, &chart, map->columns.cursor, motion == MOTION_UP ? chart.rows : 0);
    } else {
        scroller_move(&map->rows, motion);
        go_to(map, &chart, map->columns.cursor, map->rows.cursor);
    }
}

void range_map_click(struct range_map *map, int x, int y)
{
    struct chart chart = chart_of(&map->range, map->shows_groups, map->area);
    size_t column = map->columns.top;
    if (!rect_holds(map->area, x, y))
        return;
    for (int edge = map->area.x + chart.cell_width; edge <= x; edge += chart.cell_width)
        edge += ++column % chart.run == 0;
    go_to(map, &chart, column, map->rows.top + (size_t)(y - map->area.y));
}
