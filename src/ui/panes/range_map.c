/* An NDRange as a map. A cell is a work-item, or from farther away a work-group. One dimension is
 * wrapped into rows, and of three only the cursor's slice shows. */
#include "ui/panes/range_map.h"

#include "ui/terminal/pixels.h"

enum { PLAIN_CELL = 2 };

size_t range_group_of(const struct range_map *map, const size_t item[3])
{
    size_t id[3];
    for (unsigned axis = 0; axis < 3; axis++)
        id[axis] = item[axis] / map->local.extent[axis];
    return groups_number(&map->grid, id);
}

static struct label cell_id(const struct range_map *map, const size_t cell[3])
{
    const size_t *offset = map->shows_groups ? (const size_t[3]){0} : map->step->range.offset;
    return map->global.rank == 1
               ? label_format("%zu", cell[0] + offset[0])
               : label_format("%zu,%zu", cell[0] + offset[0], cell[1] + offset[1]);
}

static size_t columns_within(const struct range_map *map, int width)
{
    size_t room = (size_t)MAX(width, 0) + 1;
    size_t run_width = size_add(size_multiply(map->run, (size_t)map->cell_width), 1);
    size_t rest = room % run_width;
    return MAX(room / run_width * map->run + (rest ? rest - 1 : 0) / (size_t)map->cell_width, 1);
}

/* Whole groups to a row, or where one is too wide, rows that it fills. */
static size_t wrapped_columns(const struct range_map *map)
{
    size_t fitting = columns_within(map, map->area.width);
    if (fitting >= map->extent[0])
        return map->extent[0];
    if (fitting >= map->run)
        return fitting / map->run * map->run;
    size_t columns = fitting;
    while (map->run % columns)
        columns--;
    return 3 * columns > fitting ? columns : fitting;
}

/* Divides the range into cells. */
static void measure(struct range_map *map)
{
    bool is_wrapped = map->global.rank == 1;
    size_t last[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        map->unit[axis] = map->shows_groups ? map->local.extent[axis] : 1;
        map->extent[axis] = (map->shows_groups ? &map->grid : &map->global)->extent[axis];
        last[axis] = map->extent[axis] - 1;
    }
    map->run = map->shows_groups ? SIZE_MAX : map->local.extent[0];
    map->cell_width = text_width(cell_id(map, last).text) + 1;
    map->has_ids = is_wrapped || columns_within(map, map->area.width) >= map->extent[0];
    map->cell_width = map->has_ids ? map->cell_width : PLAIN_CELL;
    map->columns.count = is_wrapped ? wrapped_columns(map) : map->extent[0];
    map->rows.count = is_wrapped ? last[0] / map->columns.count + 1 : map->extent[1];
}

/* The work-item in that cell that has the cursor's place within its own. False past the end. */
static bool item_at(const struct range_map *map, size_t column, size_t row, size_t item[3])
{
    size_t cell[3] = {column, row, map->cursor[2] / map->unit[2]};
    if (map->global.rank == 1) {
        cell[0] += row * map->columns.count;
        cell[1] = 0;
    }
    for (unsigned axis = 0; axis < 3; axis++)
        item[axis] = MIN(cell[axis] * map->unit[axis] + map->cursor[axis] % map->unit[axis],
                         map->global.extent[axis] - 1);
    return cell[0] < map->extent[0] && cell[1] < map->extent[1];
}

static struct pixel look_of(const struct range_map *map, const struct group_stepper *stepper,
                            const size_t item[3])
{
    size_t group = range_group_of(map, item);
    enum group_scope scope = stepper ? stepper->wanted.scope : GROUPS_EACH;
    if (scope == GROUPS_EACH)
        return pixel_of_group((uint32_t)group, GROUP_EQUAL);
    if (group == stepper->wanted.group)
        return pixel_of_group((uint32_t)group, GROUP_CURRENT);
    return scope == GROUPS_UP_TO && group < stepper->wanted.group
               ? pixel_of_group((uint32_t)group, GROUP_OTHER)
               : (struct pixel){PIXEL_EMPTY};
}

static void draw_cell(struct pen *pen, const struct range_map *map, const size_t item[3],
                      struct pixel look)
{
    size_t cell[3] = {item[0] / map->unit[0], item[1] / map->unit[1], 0};
    bool is_cursor = item[0] == map->cursor[0] && item[1] == map->cursor[1];
    bool is_short = false; /* in a group that the global size cuts short */
    for (unsigned axis = 0; axis < 3; axis++)
        is_short |= item[axis] / map->local.extent[axis] >=
                    map->global.extent[axis] / map->local.extent[axis];
    struct label id = map->has_ids  ? cell_id(map, cell)
                      : look.letter ? label_format("%c", look.letter)
                                    : label_format(".");
    struct label text = label_format("%*s%s", map->cell_width - 1, id.text,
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
    map->shows_groups = map->level == LEVEL_GROUPS;
    measure(map);
    /* Unless the user chose, the work-items show as long as a few groups of them fit. */
    size_t shown = MIN(columns_within(map, area.width), map->columns.count) *
                   MIN((size_t)area.height, map->rows.count);
    if (map->level == LEVEL_AUTOMATIC && shape_count(&map->grid) > 2 &&
        shown / 2 < map->local.extent[0] * map->local.extent[1]) {
        map->shows_groups = true;
        measure(map);
    }
    size_t columns = map->columns.count;
    size_t x = map->cursor[0] / map->unit[0];
    map->columns.cursor = x % columns;
    map->rows.cursor = map->global.rank == 1 ? x / columns : map->cursor[1] / map->unit[1];
    size_t fitting = columns_within(map, area.width - (columns_within(map, area.width) < columns));
    scroller_fit(&map->columns, columns, (int)fitting);
    scroller_fit(&map->rows, map->rows.count, area.height);
}

void range_map_draw(const struct range_map *map, const struct group_stepper *stepper)
{
    for (size_t row = map->rows.top; row < scroller_end(&map->rows); row++) {
        struct pen pen = pen_on(map->area, (int)(row - map->rows.top));
        size_t item[3];
        for (size_t column = map->columns.top;
             column < scroller_end(&map->columns) && item_at(map, column, row, item); column++) {
            if (column > map->columns.top && column % map->run == 0)
                pen_write(&pen, STYLE_BORDER, "│");
            draw_cell(&pen, map, item, look_of(map, stepper, item));
        }
    }
}

static void go_to(struct range_map *map, size_t column, size_t row)
{
    item_at(map, MIN(column, map->columns.count - 1), MIN(row, map->rows.count - 1), map->cursor);
}

/* By one cell. Returns false at the end of the axis. */
static bool move_along(struct range_map *map, unsigned axis, bool forwards)
{
    size_t *at = &map->cursor[axis];
    size_t unit = map->unit[axis];
    if (forwards ? map->global.extent[axis] - *at <= unit : *at < unit)
        return false;
    *at = forwards ? *at + unit : *at - unit;
    return true;
}

void range_map_move(struct range_map *map, enum motion motion)
{
    measure(map); /* the range may have changed since the layout */
    if (motion == MOTION_FIRST || motion == MOTION_LAST) {
        for (unsigned axis = 0; axis < 3; axis++)
            map->cursor[axis] = motion == MOTION_FIRST ? 0 : map->global.extent[axis] - 1;
    } else if (motion == MOTION_LEFT || motion == MOTION_RIGHT) {
        move_along(map, 0, motion == MOTION_RIGHT);
    } else if (map->global.rank == 3 && (motion == MOTION_PAGE_UP || motion == MOTION_PAGE_DOWN)) {
        move_along(map, 2, motion == MOTION_PAGE_DOWN);
    } else if (motion == MOTION_UP && !map->rows.cursor && move_along(map, 2, false)) {
        go_to(map, map->columns.cursor, map->rows.count);
    } else if (motion == MOTION_DOWN && map->rows.cursor + 1 == map->rows.count &&
               move_along(map, 2, true)) {
        go_to(map, map->columns.cursor, 0);
    } else {
        scroller_move(&map->rows, motion);
        go_to(map, map->columns.cursor, map->rows.cursor);
    }
}

void range_map_click(struct range_map *map, int x, int y)
{
    size_t column = map->columns.top;
    if (!rect_holds(map->area, x, y))
        return;
    measure(map);
    for (int edge = map->area.x + map->cell_width; edge <= x; edge += map->cell_width)
        edge += ++column % map->run == 0;
    go_to(map, column, map->rows.top + (size_t)(y - map->area.y));
}
