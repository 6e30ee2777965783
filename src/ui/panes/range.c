/* The Range pane: a work-item's ids, and running work-groups one at a time. */
#include "ui/buffer/buffer.h"
#include "ui/panes/range_map.h"
#include "ui/widgets/widgets.h"

enum { NAME_WIDTH = 19, ID_ROWS = 7, NARROWEST_MAP = 16, MOST_NOTES = 2 };

struct range_view {
    struct pane pane;
    size_t step;
    struct range_map map;

    /* From the layout. */
    struct note notes[MOST_NOTES]; /* under the map */
    size_t note_count;
    struct rect ids; /* beside it; may be empty */
    int id_width;
};

/* False if there is no plan. */
static bool read_range(void *state)
{
    struct range_view *view = state;
    struct range_map *map = &view->map;
    const struct plan *plan = session_plan(view->pane.session);
    if (!plan->step_count)
        return false;
    view->step = MIN(view->step, plan->step_count - 1);
    const struct plan_step *step = &plan->steps[view->step];
    map->step = step;
    map->global = step->range.global;
    map->local = step->group;
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t *global = &map->global.extent[axis];
        size_t *local = &map->local.extent[axis];
        *global = axis < map->global.rank ? MAX(*global, 1) : 1;
        *local = axis < MIN(map->global.rank, map->local.rank) ? MAX(*local, 1) : 1;
        map->cursor[axis] = MIN(map->cursor[axis], map->global.extent[axis] - 1);
    }
    map->grid = groups_grid(&map->global, &map->local);
    return true;
}

/* The rows make the sum that links the ids. What does not fit is left out from the end. */
static void draw_ids(const struct range_view *view)
{
    const struct range_map *map = &view->map;
    const size_t *offset = map->step->range.offset;
    size_t ids[4][3];
    bool is_short = false; /* the last of uneven groups */
    int width = view->id_width;
    for (unsigned axis = 0; axis < 3; axis++) {
        ids[0][axis] = map->cursor[axis] / map->local.extent[axis];
        ids[1][axis] = map->cursor[axis] % map->local.extent[axis];
        ids[2][axis] = map->cursor[axis] + offset[axis];
        ids[3][axis] = MIN(map->local.extent[axis],
                           map->global.extent[axis] - ids[0][axis] * map->local.extent[axis]);
        is_short |= ids[3][axis] < map->local.extent[axis];
    }
    struct rect table = view->ids;
    const struct {
        const char *name;
        const size_t *values; /* NULL leaves the row out */
        enum style style;
    } rows[] = {
        {"  in dimension", table.height >= ID_ROWS ? (const size_t[]){0, 1, 2} : NULL, STYLE_DIM},
        {"  get_group_id", ids[0]},
        {is_short ? "× full local size" : "× get_local_size", map->local.extent},
        {"+ get_local_id", ids[1]},
        {"+ get_global_offset", ndrange_has_offset(&map->step->range) ? offset : NULL},
        {"= get_global_id", ids[2], STYLE_HEADING},
        {"  get_local_size", is_short ? ids[3] : NULL},
        {"  get_global_size", map->global.extent},
        {"  get_num_groups", map->grid.extent}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct pen pen = pen_on(rect_cut_top(&table, rows[i].values != NULL), 0);
        pen_cell(&pen, i ? STYLE_BUILTIN : STYLE_DIM, rows[i].name, NAME_WIDTH);
        for (unsigned axis = 0; rows[i].values && axis < MIN(map->global.rank, 3); axis++)
            pen_cell_right(&pen, rows[i].style, label_format("%zu", rows[i].values[axis]).text,
                           width);
    }
}

static const char *sums_text(struct pool *pool, const struct range_map *map)
{
    struct strings sums = {0};
    for (unsigned axis = 0; axis < map->global.rank; axis++) {
        size_t at = map->cursor[axis];
        size_t size = map->local.extent[axis];
        size_t offset = map->step->range.offset[axis];
        strings_add(pool, &sums,
                    pool_format(pool, "%s(%u) = %zu × %zu + %zu%s = %zu",
                                map->global.rank < 3 ? "get_global_id" : "id", axis, at / size,
                                size, at % size, offset ? label_format(" + %zu", offset).text : "",
                                at + offset));
    }
    return strings_join(pool, &sums, "   ");
}

static const char *stepper_text(struct pool *pool, const struct group_stepper *stepper)
{
    const struct outcome *outcome = group_stepper_outcome(stepper);
    size_t count = shape_count(&stepper->grid);
    struct label id = groups_id_text(&stepper->grid, stepper->shown.group);
    if (stepper->grid.rank > 1)
        id = label_format("%zu, at %s,", stepper->shown.group, id.text);
    if (!outcome)
        return "Running…";
    const struct writers *writers = &outcome->result.writers;
    if (stepper->shown.scope == GROUPS_ALONE)
        return pool_format(pool, "Group %s alone wrote %zu cell%s.", id.text, writers->written,
                           plural(writers->written));
    if (stepper->each_alone->result.writers.groups < count)
        return pool_format(
            pool, "Only the first %zu of %zu groups are coloured. Try a smaller global size.",
            stepper->each_alone->result.writers.groups, count);
    if (stepper->shown.scope == GROUPS_UP_TO)
        return pool_format(pool,
                           "%zu of %zu groups have run; %s was last. Real runs use any order.",
                           stepper->shown.group + 1, count, id.text);
    return "1:10 means that group 1 wrote the value 10. Each group has its own colour.";
}

static void add_note(struct range_view *view, enum style style, const char *text)
{
    struct panel *panel = &view->pane.panel;
    int height = MIN(paragraph_height(panel, text), panel->inside.height / 4);
    view->notes[view->note_count++] =
        (struct note){rect_cut_bottom(&panel->inside, height), style, text};
}

static void lay_out_notes(struct range_view *view)
{
    struct panel *panel = &view->pane.panel;
    const struct session *session = view->pane.session;
    const struct group_stepper *stepper = session_stepper(session);
    const struct finding *error = findings_first_error(
        stepper ? runner_attempt(stepper->runner).findings : session_findings(session));
    view->note_count = 0;
    if (error && (stepper ? stepper->has_failed : error->kind == FINDING_LAUNCH)) {
        const char *field = session_plan(session)->step_count > 1 ? error->place.field : NULL;
        add_note(view, STYLE_ERROR,
                 field ? pool_format(panel->pool, "%s: %s", field, error->message)
                       : error->message);
    } else if (stepper) {
        add_note(view, STYLE_WARNING, group_stepper_dependence(panel->pool, stepper));
        add_note(view, STYLE_NOTE, stepper_text(panel->pool, stepper));
    } else if (!view->map.step->range.local.rank && panel->has_focus) {
        add_note(view, STYLE_DIM,
                 "The local size is auto, so the driver chooses it. This is only an example.");
    }
}

static void go_to_group(struct range_map *map, size_t group)
{
    size_t id[3];
    groups_id(&map->grid, group, id);
    for (unsigned axis = 0; axis < 3; axis++)
        map->cursor[axis] =
            MIN(id[axis] * map->local.extent[axis] + map->cursor[axis] % map->local.extent[axis],
                map->global.extent[axis] - 1);
}

static void range_layout(void *state)
{
    struct range_view *view = state;
    const struct range_map *map = &view->map;
    const struct group_stepper *stepper = session_stepper(view->pane.session);
    if (!read_range(view))
        return;
    if (stepper && stepper->is_playing)
        go_to_group(&view->map, stepper->wanted.group);
    lay_out_notes(view);
    view->id_width = 4;
    for (unsigned axis = 0; axis < 3; axis++) {
        struct label end =
            label_format("%zu", map->global.extent[axis] + map->step->range.offset[axis]);
        view->id_width = MAX(view->id_width, 1 + text_width(end.text));
    }
    view->ids = view->pane.panel.inside;
    int rest = view->ids.width - NAME_WIDTH - (int)map->global.rank * view->id_width;
    struct rect area = rect_cut_left(&view->ids, rest < NARROWEST_MAP ? view->ids.width : rest);
    area.width -= rest >= NARROWEST_MAP;
    range_map_layout(&view->map, area);
}

static size_t cursor_group(const struct range_view *view)
{
    return range_group_of(&view->map, view->map.cursor);
}

static void range_draw(const void *state, struct panel *panel)
{
    const struct range_view *view = state;
    const struct range_map *map = &view->map;
    if (!session_plan(view->pane.session)->step_count) {
        canvas_paragraph(&panel->inside, STYLE_DIM, "The range shows once the kernel has built.");
        return;
    }
    notes_draw(view->notes, view->note_count);
    draw_ids(view);
    range_map_draw(&view->map, session_stepper(view->pane.session));
    const char *step = session_plan(view->pane.session)->step_count > 1
                           ? pool_format(panel->pool, " %s:", plan_step_name(map->step))
                           : "";
    if (map->global.rank == 3)
        step = pool_format(panel->pool, "%s slice %zu of", step, map->cursor[2]);
    pen_write_at_end(&panel->title, STYLE_VALUE,
                     pool_format(panel->pool, "%s %s group%s of %s ", step,
                                 shape_text(&map->grid).text, plural(shape_count(&map->grid)),
                                 shape_text(&map->local).text));
    panel->hint = sums_text(panel->pool, map);
    if (map->shows_groups)
        panel->hint = pool_format(
            panel->pool,
            "Each cell is a work-group; this is group %s. {closer} shows the work-items.",
            groups_id_text(&map->grid, cursor_group(view)).text);
}

static struct group_stepper *stepper_of(const struct range_view *view)
{
    return session_group_stepper(view->pane.session, view->step);
}

static void run_alone(void *state)
{
    group_stepper_show(stepper_of(state), (struct group_choice){GROUPS_ALONE, cursor_group(state)});
}

static void colour_by_group(void *state)
{
    struct group_stepper *stepper = stepper_of(state);
    buffer_show_cells(((struct pane *)state)->shell);
    group_stepper_show(stepper, (struct group_choice){GROUPS_EACH, cursor_group(state)});
}

/* The first step always goes to the first group. */
static void step_to(struct range_view *view, size_t group)
{
    struct group_stepper *stepper = stepper_of(view);
    group =
        stepper->wanted.scope == GROUPS_UP_TO ? MIN(group, shape_count(&view->map.grid) - 1) : 0;
    go_to_group(&view->map, group);
    group_stepper_show(stepper, (struct group_choice){GROUPS_UP_TO, group});
}

static void next_group(void *state)
{
    step_to(state, cursor_group(state) + 1);
}

static void previous_group(void *state)
{
    step_to(state, MAX(cursor_group(state), 1) - 1);
}

static void play_or_pause(void *state)
{
    struct range_view *view = state;
    struct group_stepper *stepper = stepper_of(view);
    size_t group = cursor_group(view);
    bool goes_on =
        stepper->wanted.scope == GROUPS_UP_TO && group + 1 < shape_count(&view->map.grid);
    if (stepper->is_playing)
        step_to(view, group);
    else
        group_stepper_play(stepper, goes_on ? group : 0);
}

static void show_items(void *state)
{
    ((struct range_view *)state)->map.level = LEVEL_ITEMS;
}

static void show_groups(void *state)
{
    ((struct range_view *)state)->map.level = LEVEL_GROUPS;
}

static void next_step(void *state)
{
    struct range_view *view = state;
    session_detach(view->pane.session, &group_stepper_type);
    view->step = (view->step + 1) % session_plan(view->pane.session)->step_count;
}

static void follow_cursor(const struct range_view *view)
{
    struct group_stepper *stepper = session_stepper(view->pane.session);
    size_t group = cursor_group(view);
    if (stepper && stepper->wanted.scope != GROUPS_EACH && group != stepper->wanted.group)
        group_stepper_show(stepper, (struct group_choice){stepper->wanted.scope, group});
}

static void range_move(void *state, enum motion motion)
{
    range_map_move(&((struct range_view *)state)->map, motion);
    follow_cursor(state);
}

static bool range_back(void *state)
{
    const struct pane *pane = state;
    return pane == pane->shell->focus && session_detach(pane->session, &group_stepper_type);
}

static void range_click(void *state, struct click click)
{
    range_map_click(&((struct range_view *)state)->map, click.x, click.y);
    follow_cursor(state);
}

/* clang-format off */
static const struct key range_keys[] = {
    {"open", {INPUT_ENTER}, 9, "group alone", "run this work-group alone, and see what it writes", run_alone},
    {"next-group", {'.', '>'}, 9, "step", "run one more work-group", next_group},
    {"previous-group", {',', '<'}, 0, "step back", "run one work-group fewer", previous_group},
    {"play", {'p'}, 9, "play", "run the work-groups one after another, or pause", play_or_pause},
    {"owners", {'o'}, 9, "writers", "colour each cell by the group that wrote it", colour_by_group},
    {"closer", {'+', '='}, 4, "items", "show one cell for each work-item", show_items},
    {"farther", {'-'}, 4, "groups", "show one cell for each work-group", show_groups},
    {"next-step", {'n'}, 2, "kernel", "show the NDRange of the next step", next_step},
    {"range", {'R'}, 4, "range", "see the work-items and work-groups", pane_take_focus, IN_OTHER_PANES, 3},
    {0}};
/* clang-format on */

const struct pane_type range_pane = {
    .name = "Range",
    .help =
        "The NDRange: all work-items of the launch, divided into work-groups. It follows the sizes "
        "in the Launch pane. The table shows what get_global_id and the other functions return for "
        "the selected work-item. In three dimensions, {page-up} and {page-down} change the slice.\n"
        "You can run one work-group alone, or one after another, on the real device. The buffers "
        "then show what these work-groups wrote. Press {back} to see the whole run again.",
    .size = sizeof(struct range_view),
    .keys = range_keys,
    .layout = range_layout,
    .draw = range_draw,
    .prepare = read_range,
    .move = range_move,
    .click = range_click,
    .back = range_back,
};
