/* The Range pane: a work-item's ids, and running work-groups one at a time. */
#include "ui/panes/range.h"

enum { NAME_WIDTH = 19, NARROWEST_MAP = 16 };

static bool open_range(struct app *app, struct step_range *range)
{
    struct range_view *view = &app->range;
    const struct plan *plan = session_plan(app->session);
    if (!plan->step_count)
        return false;
    view->step = MIN(view->step, plan->step_count - 1);
    const struct plan_step *step = &plan->steps[view->step];
    *range = (struct step_range){step, step->range.global, step->group};
    for (unsigned axis = 0; axis < 3; axis++) {
        range->global.extent[axis] =
            axis < range->global.rank ? MAX(range->global.extent[axis], 1) : 1;
        range->local.extent[axis] = axis < MIN(range->global.rank, range->local.rank)
                                        ? MAX(range->local.extent[axis], 1)
                                        : 1;
        view->cursor[axis] = MIN(view->cursor[axis], range->global.extent[axis] - 1);
    }
    range->grid = groups_grid(&range->global, &range->local);
    return true;
}

/* The rows make the sum that links the ids. What does not fit is left out from the end. */
static void draw_ids(const struct range_view *view, const struct step_range *range,
                     struct rect *area)
{
    const size_t *offset = range->step->range.offset;
    size_t ids[3][3];
    int width = 4;
    for (unsigned axis = 0; axis < 3; axis++) {
        ids[0][axis] = view->cursor[axis] / range->local.extent[axis];
        ids[1][axis] = view->cursor[axis] % range->local.extent[axis];
        ids[2][axis] = view->cursor[axis] + offset[axis];
        width = MAX(
            width,
            1 + text_width(label_format("%zu", range->global.extent[axis] + offset[axis]).text));
    }
    const struct {
        const char *name;
        const size_t *values;
    } rows[] = {{"  get_group_id", ids[0]},
                {"× get_local_size", range->local.extent},
                {"+ get_local_id", ids[1]},
                {"+ get_global_offset", ndrange_has_offset(&range->step->range) ? offset : NULL},
                {"= get_global_id", ids[2]},
                {"  get_global_size", range->global.extent},
                {"  get_num_groups", range->grid.extent}};
    int needed = NAME_WIDTH + (int)range->global.rank * width;
    if (area->width - needed < NARROWEST_MAP)
        return;
    struct rect table = *area;
    *area = rect_cut_left(&table, table.width - needed);
    area->width--;
    struct pen pen = pen_on(rect_cut_top(&table, table.height >= (int)COUNT_OF(rows)), 0);
    pen_cell(&pen, STYLE_DIM, "  in dimension", NAME_WIDTH);
    for (unsigned axis = 0; axis < range->global.rank; axis++)
        pen_cell_right(&pen, STYLE_DIM, label_format("%u", axis).text, width);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        pen = pen_on(rect_cut_top(&table, rows[i].values != NULL), 0);
        pen_cell(&pen, STYLE_BUILTIN, rows[i].name, NAME_WIDTH);
        for (unsigned axis = 0; rows[i].values && axis < range->global.rank; axis++)
            pen_cell_right(&pen, rows[i].values == ids[2] ? STYLE_HEADING : STYLE_TEXT,
                           label_format("%zu", rows[i].values[axis]).text, width);
    }
}

static const char *sums_text(struct pool *pool, const struct range_view *view,
                             const struct step_range *range)
{
    struct strings sums = {0};
    for (unsigned axis = 0; axis < range->global.rank; axis++) {
        size_t at = view->cursor[axis];
        size_t size = range->local.extent[axis];
        size_t offset = range->step->range.offset[axis];
        strings_add(pool, &sums,
                    pool_format(pool, "%s(%u) = %zu × %zu + %zu%s = %zu",
                                range->global.rank < 3 ? "get_global_id" : "id", axis, at / size,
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
        return pool_format(pool,
                           "Only the first %zu of %zu groups are coloured; try a smaller range.",
                           stepper->each_alone->result.writers.groups, count);
    if (stepper->shown.scope == GROUPS_UP_TO)
        return pool_format(pool, "%zu of %zu groups have run; %s was last. Devices take any order.",
                           stepper->shown.group + 1, count, id.text);
    return "Each cell has the colour of the group that wrote it; 1:10 is 10, by group 1.";
}

static void draw_remark(struct panel *panel, enum style style, const char *text)
{
    int lines = text ? (int)text_wrap(panel->pool, text, panel->inside.width).count : 0;
    struct rect area = rect_cut_bottom(&panel->inside, MIN(lines, panel->inside.height / 4));
    if (lines)
        canvas_paragraph(&area, style, text);
}

static void draw_remarks(struct panel *panel, const struct session *session,
                         const struct step_range *range)
{
    const struct group_stepper *stepper = session_stepper(session);
    const struct finding *error = findings_first_error(
        stepper ? runner_attempt(stepper->runner).findings : session_findings(session));
    if (error && (stepper ? stepper->has_failed : error->kind == FINDING_LAUNCH)) {
        draw_remark(panel, STYLE_ERROR,
                    error->place.field && session_plan(session)->step_count > 1
                        ? pool_format(panel->pool, "%s: %s", error->place.field, error->message)
                        : error->message);
    } else if (stepper) {
        draw_remark(panel, STYLE_WARNING, group_stepper_dependence(panel->pool, stepper));
        draw_remark(panel, STYLE_NOTE, stepper_text(panel->pool, stepper));
    } else if (!range->step->range.local.rank && panel->has_focus) {
        draw_remark(panel, STYLE_DIM,
                    "With local auto the driver chooses the groups; these are an example.");
    }
}

static void go_to_group(struct range_view *view, const struct step_range *range, size_t group)
{
    size_t id[3];
    groups_id(&range->grid, group, id);
    for (unsigned axis = 0; axis < 3; axis++)
        view->cursor[axis] = MIN(id[axis] * range->local.extent[axis] +
                                     view->cursor[axis] % range->local.extent[axis],
                                 range->global.extent[axis] - 1);
}

static void range_draw(struct app *app, struct panel *panel)
{
    struct range_view *view = &app->range;
    const struct group_stepper *stepper = session_stepper(app->session);
    struct step_range range;
    if (!open_range(app, &range)) {
        canvas_paragraph(&panel->inside, STYLE_DIM, "The range shows once the kernel has built.");
        return;
    }
    if (stepper && stepper->is_playing)
        go_to_group(view, &range, stepper->wanted.group);
    draw_remarks(panel, app->session, &range);
    struct rect area = panel->inside;
    draw_ids(view, &range, &area);
    range_map_draw(view, &range, stepper, area);
    const char *step = session_plan(app->session)->step_count > 1
                           ? pool_format(panel->pool, " %s:", plan_step_name(range.step))
                           : "";
    if (range.global.rank == 3)
        step = pool_format(panel->pool, "%s slice %zu of", step, view->cursor[2]);
    pen_write_at_end(&panel->title, STYLE_VALUE,
                     pool_format(panel->pool, "%s %s group%s of %s ", step,
                                 shape_text(&range.grid).text, plural(shape_count(&range.grid)),
                                 shape_text(&range.local).text));
    if (panel->has_focus)
        app->hint =
            view->shows_groups
                ? pool_format(
                      panel->pool,
                      "Each cell is a work-group; this is group %s. {closer} shows the work-items.",
                      groups_id_text(&range.grid, range_group_of(&range, view->cursor)).text)
                : sums_text(panel->pool, view, &range);
}

static void step_through_groups(struct app *app, const struct step_range *range, enum action action)
{
    struct range_view *view = &app->range;
    struct group_stepper *stepper = session_group_stepper(app->session, view->step);
    size_t group = range_group_of(range, view->cursor);
    size_t last = shape_count(&range->grid) - 1;
    bool is_stepping = stepper->wanted.scope == GROUPS_UP_TO;
    if (action == ACTION_COLOUR_GROUPS)
        buffer_show_cells(app);
    if (action == ACTION_OPEN || action == ACTION_COLOUR_GROUPS) {
        group_stepper_show(stepper, (struct group_choice){
                                        action == ACTION_OPEN ? GROUPS_ALONE : GROUPS_EACH, group});
    } else if (action == ACTION_PLAY && !stepper->is_playing) {
        group_stepper_play(stepper, is_stepping && group < last ? group : 0);
    } else {
        group = !is_stepping                      ? 0
                : action == ACTION_NEXT_GROUP     ? MIN(group + 1, last)
                : action == ACTION_PREVIOUS_GROUP ? MAX(group, 1) - 1
                                                  : group;
        go_to_group(view, range, group);
        group_stepper_show(stepper, (struct group_choice){GROUPS_UP_TO, group});
    }
}

static void follow_cursor(struct app *app, const struct step_range *range)
{
    struct group_stepper *stepper = session_stepper(app->session);
    size_t group = range_group_of(range, app->range.cursor);
    if (stepper && stepper->wanted.scope != GROUPS_EACH && group != stepper->wanted.group)
        group_stepper_show(stepper, (struct group_choice){stepper->wanted.scope, group});
}

static bool range_act(struct app *app, enum action action)
{
    struct range_view *view = &app->range;
    struct step_range range;
    if (!open_range(app, &range))
        return false;
    if (action >= ACTION_UP && action <= ACTION_RIGHT) {
        range_map_move(view, &range, action);
        follow_cursor(app, &range);
    } else if (action == ACTION_CLOSER || action == ACTION_FARTHER) {
        view->level = action == ACTION_CLOSER ? LEVEL_ITEMS : LEVEL_GROUPS;
    } else if (action == ACTION_NEXT_STEP) {
        session_detach(app->session, &group_stepper_type);
        view->step = (view->step + 1) % session_plan(app->session)->step_count;
    } else if (action == ACTION_OPEN ||
               (action >= ACTION_NEXT_GROUP && action <= ACTION_COLOUR_GROUPS)) {
        step_through_groups(app, &range, action);
    } else {
        return action == ACTION_BACK && session_detach(app->session, &group_stepper_type);
    }
    return true;
}

static void range_click(struct app *app, int x, int y)
{
    struct step_range range;
    if (!open_range(app, &range))
        return;
    range_map_click(&app->range, &range, app->range.area.x + x, app->range.area.y + y);
    follow_cursor(app, &range);
}

const struct pane range_pane = {
    .name = "Range",
    .help = "The work-items that a launch starts, cut into work-groups, as the form has them now. "
            "Beside the map: what the id and size functions return at the cursor, and the sum that "
            "links them. In three dimensions, {page-up} and {page-down} change the slice.\n"
            "Groups can be run alone or one after another, on the real device; the buffers then "
            "show what they wrote. Esc goes back to the whole run.",
    .draw = range_draw,
    .act = range_act,
    .click = range_click,
};
