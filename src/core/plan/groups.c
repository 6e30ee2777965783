#include "core/plan/groups.h"

#include "core/plan/stop.h"

#include <string.h>

struct shape groups_grid(const struct shape *global, const struct shape *local)
{
    struct shape grid = {global->rank, {1, 1, 1}};
    for (unsigned axis = 0; axis < grid.rank; axis++)
        grid.extent[axis] = (MAX(global->extent[axis], 1) - 1) / MAX(local->extent[axis], 1) + 1;
    return grid;
}

size_t groups_number(const struct shape *grid, const size_t id[3])
{
    return (id[2] * grid->extent[1] + id[1]) * grid->extent[0] + id[0];
}

void groups_id(const struct shape *grid, size_t number, size_t id[3])
{
    for (unsigned axis = 0; axis < 3; number /= grid->extent[axis++])
        id[axis] = number % grid->extent[axis];
}

struct label groups_item_text(unsigned rank, const size_t id[3])
{
    if (rank < 2)
        return label_format("%zu", id[0]);
    return rank == 2 ? label_format("(%zu, %zu)", id[0], id[1])
                     : label_format("(%zu, %zu, %zu)", id[0], id[1], id[2]);
}

struct label groups_id_text(const struct shape *grid, size_t number)
{
    size_t id[3];
    groups_id(grid, number, id);
    return groups_item_text(grid->rank, id);
}

struct ndrange groups_take_box(const struct ndrange *whole, size_t *first, size_t *count)
{
    struct shape grid = groups_grid(&whole->global, &whole->local);
    struct ndrange box = *whole;
    size_t id[3];
    size_t taken = 1;
    bool is_full = true; /* along all earlier axes */
    groups_id(&grid, *first, id);
    for (unsigned axis = 0; axis < MIN(grid.rank, COUNT_OF(id)); axis++) {
        size_t groups = is_full ? CLAMP(*count / taken, 1, grid.extent[axis] - id[axis]) : 1;
        is_full &= groups == grid.extent[axis];
        taken *= groups;
        size_t before = id[axis] * whole->local.extent[axis];
        box.global.extent[axis] =
            MIN(groups * whole->local.extent[axis], whole->global.extent[axis] - before);
        box.offset[axis] += before;
    }
    *first += taken;
    *count -= taken;
    return box;
}

bool groups_parse_request(const char *text, struct group_request *request,
                          struct findings *findings)
{
    struct pool scratch = {0};
    const char *sign = strchr(text, '=');
    struct strings ids = expr_split(&scratch, sign ? sign + 1 : text);
    *request = (struct group_request){
        GROUPS_ALONE,
        label_format("%s", str_trim(&scratch, text, sign ? (size_t)(sign - text) : 0))};
    struct number id;
    while (request->rank < MIN(ids.count, 3) && number_parse(ids.items[request->rank], &id) &&
           id.kind == NUMBER_INTEGER && id.integer >= 0)
        request->id[request->rank++] = (size_t)id.integer;
    bool is_whole = request->rank && request->rank == ids.count;
    pool_free(&scratch);
    return is_whole ||
           findings_input_error(
               findings, "input-bad-group", NOWHERE,
               "--group takes a work-group's id, such as 3 or 3,1 or STEP=3, not '%s'", text);
}

bool groups_narrow(struct plan *plan, const struct group_request *request,
                   struct findings *findings)
{
    struct stop_request first = {STOP_AFTER_LAUNCH, request->step, 1};
    if ((plan->stop.kind != STOP_AFTER_LAUNCH && !stop_apply(plan, &first, "--group", findings)) ||
        !stop_foresee_launch(plan, findings))
        return false;
    struct plan_step *step = &plan->steps[plan->stop.step];
    struct shape grid = groups_grid(&step->range.global, &step->group);
    for (unsigned axis = 0; request->scope != GROUPS_EACH && axis < 3; axis++) {
        if (request->id[axis] < grid.extent[axis])
            continue;
        findings_input_error(findings, "input-group-outside-range", NOWHERE,
                             "'%s' has no such work-group: global %s in groups of %s makes %s",
                             plan_step_name(step), shape_text(&step->range.global).text,
                             shape_text(&step->group).text, shape_text(&grid).text);
        findings_fix(findings, "the last one is %s",
                     groups_id_text(&grid, shape_count(&grid) - 1).text);
        return false;
    }
    if (shape_count(&grid) >= OWNER_SEVERAL - 1)
        return findings_input_error(findings, "input-too-many-groups", NOWHERE,
                                    "'%s' has too many work-groups to run them separately",
                                    plan_step_name(step));
    if (!step->range.local.rank)
        findings_add(findings, "guess-group-size", SEVERITY_NOTE, NOWHERE,
                     "local is auto, and drivers do not report the size that they choose, so this "
                     "run uses work-groups of %s",
                     shape_text(&step->group).text);
    size_t number = groups_number(&grid, request->id);
    plan->groups = request->scope == GROUPS_ALONE ? (struct chosen_groups){number, 1, true}
                   : request->scope == GROUPS_UP_TO
                       ? (struct chosen_groups){0, number + 1, false}
                       : (struct chosen_groups){0, shape_count(&grid), true};
    step->bytes = step->flops = 0;
    step->formulas.bytes = step->formulas.flops = NULL;
    if (!step->loop) /* in a loop, the earlier launches keep their own local size */
        step->range.local = step->group;
    plan_lay_out(plan);
    return true;
}

const uint32_t *groups_writers(const struct plan *plan, const struct plan_buffer *buffer,
                               const char *memory)
{
    return plan_has_writers(plan, buffer) ? (const uint32_t *)(memory + buffer->writers_at) : NULL;
}
