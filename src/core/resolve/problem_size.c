#include "core/resolve/problem_size.h"

#include <math.h>

/* By rank. Small enough to read as a table, and multiples of the usual group sizes. */
static const size_t usual_side[] = {256, 256, 32, 16};

size_t problem_size_of_argument(const struct resolver *resolver, const char *name)
{
    const struct plan_param *param = plan_param(resolver->plan, name);
    if (!param || param->value_count != 1)
        return param ? resolver->problem.implied[param - resolver->plan->params] : 0;
    return param->values[0].kind == NUMBER_INTEGER ? (size_t)MAX(param->values[0].integer, 0) : 0;
}

static size_t side_size(const struct resolver *resolver, struct index_extent side)
{
    if (side.argument)
        return problem_size_of_argument(resolver, side.argument);
    return side.axis >= 0 ? resolver->problem.axis[side.axis] : 0;
}

/* All buffers with a side must hold it, so the smallest counts. */
static void imply(struct resolver *resolver, struct index_extent side, size_t size)
{
    const struct plan_param *param = plan_param(resolver->plan, side.argument);
    size_t *known = param ? &resolver->problem.implied[param - resolver->plan->params] : NULL;
    if (!side.argument && side.axis >= 0)
        known = &resolver->problem.axis[side.axis];
    if (known && size)
        *known = *known ? MIN(*known, size) : size;
}

static void imply_from_buffer(struct resolver *resolver, const struct buffer_facts *facts,
                              bool has_two_sizes)
{
    const struct index_shape *indexed = &facts->index_shape;
    struct shape shape;
    if (!indexed->count || !resolver_buffer_shape(resolver, facts, &shape) ||
        (indexed->count == 2 && shape.rank != 2) == has_two_sizes)
        return;
    for (unsigned i = 0; i < indexed->count; i++) {
        struct index_extent side = indexed->items[i];
        size_t other = indexed->count > 1 ? side_size(resolver, indexed->items[!i]) : 0;
        if (indexed->count == 1)
            imply(resolver, side, shape_count(&shape));
        else if (shape.rank == 2)
            imply(resolver, side, shape.extent[i]);
        else if (other && !side_size(resolver, side))
            imply(resolver, side, shape_count(&shape) / other);
    }
}

static void set_axis(struct problem_size *problem, int axis, size_t size)
{
    if (axis >= 0 && size && !problem->axis[axis])
        problem->axis[axis] = size;
}

/* Where the indices name each buffer's sides, those sizes follow the buffers that are set, and the
 * other buffers follow them, square or not. */
static void follow_index_shapes(struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    for (size_t i = 0; plan->step_count == 1 && i < plan->buffer_count; i++) {
        if (plan->buffers[i].kind == ARGUMENT_GLOBAL || plan->buffers[i].kind == ARGUMENT_CONSTANT)
            resolver->buffers[i].index_shape = index_shape_of(
                resolver->input->outline, resolver->steps[0].kernel, plan->buffers[i].name);
        imply_from_buffer(resolver, &resolver->buffers[i], true);
    }
    /* A plain count of a matrix needs one side from elsewhere, so those come last. */
    for (size_t i = 0; i < plan->buffer_count; i++)
        imply_from_buffer(resolver, &resolver->buffers[i], false);
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct index_shape *indexed = &resolver->buffers[i].index_shape;
        for (unsigned s = 0; s < indexed->count; s++)
            set_axis(&resolver->problem, indexed->items[s].axis,
                     side_size(resolver, indexed->items[s]));
        if (indexed->count)
            set_axis(&resolver->problem, indexed->column_axis,
                     side_size(resolver, indexed->items[0]));
    }
}

struct shape problem_size_of_buffer(const struct resolver *resolver,
                                    const struct buffer_facts *facts)
{
    struct shape shape = {facts->index_shape.count, {1, 1, 1}};
    for (unsigned i = 0; i < shape.rank; i++)
        shape.extent[i] = side_size(resolver, facts->index_shape.items[i]);
    return shape_count(&shape) ? shape : (struct shape){0};
}

size_t whole_root(size_t count, unsigned rank)
{
    return rank <= 1 ? count : MAX((size_t)(pow((double)count, 1.0 / rank) + 1e-6), 1);
}

static void set_side(struct problem_size *problem, size_t side)
{
    problem->side = MAX(problem->side, side);
    problem->is_set = true;
}

static void follow_argument(struct resolver *resolver, const struct argument_facts *facts)
{
    const struct argument_usage *usage = facts->usage;
    const struct plan_param *param = plan_param(resolver->plan, facts->argument->name);
    size_t value = problem_size_of_argument(resolver, facts->argument->name);
    if (usage->role != ROLE_SIZE || !value || param->value_count != 1)
        return;
    set_side(&resolver->problem, whole_root(value, usage->rank));
    set_axis(&resolver->problem, usage->axis, whole_root(value, usage->rank));
    resolver->problem.has_size_without_axis |= usage->axis == NO_AXIS && usage->rank <= 1;
}

static void follow_buffer(struct problem_size *problem, const struct shape *shape, unsigned rank)
{
    size_t count = shape_count(shape);
    if (shape->rank == rank && rank > 1) {
        for (unsigned axis = 0; axis < rank; axis++) {
            set_axis(problem, (int)axis, shape->extent[axis]);
            set_side(problem, problem->axis[axis]);
        }
    } else if (rank == 2 && !problem->axis[0] != !problem->axis[1]) {
        size_t known = problem->axis[0] + problem->axis[1];
        problem->axis[problem->axis[0] ? 1 : 0] = MAX(count / known, 1);
    } else if (!problem->is_set) {
        set_side(problem, whole_root(count, rank));
    }
}

/* The work-items must fit into every buffer that they index, so the smallest of those counts. */
static void follow_buffers(struct resolver *resolver, bool indexed_by_id)
{
    struct shape chosen = {0};
    unsigned chosen_rank = 0;
    size_t chosen_side = 0;
    for (size_t i = 0; i < resolver->plan->buffer_count; i++) {
        const struct buffer_facts *facts = &resolver->buffers[i];
        struct shape shape;
        if (facts->buffer->kind == ARGUMENT_LOCAL || facts->has_only_constant_indices ||
            facts->usage.follows_id != indexed_by_id ||
            !resolver_buffer_shape(resolver, facts, &shape) || !shape_count(&shape))
            continue;
        shape.extent[0] = MAX(shape.extent[0] / MAX(facts->usage.stride, 1), 1);
        size_t side = whole_root(shape_count(&shape), facts->rank);
        if (!chosen_side || (indexed_by_id ? side < chosen_side : side > chosen_side)) {
            chosen = shape;
            chosen_rank = facts->rank;
            chosen_side = side;
        }
    }
    if (chosen_side)
        follow_buffer(&resolver->problem, &chosen, chosen_rank);
}

static void follow_range(struct problem_size *problem, const struct step_facts *facts)
{
    const struct ndrange *range = &facts->step->range;
    bool is_first_size = !problem->is_set;
    for (unsigned axis = 0; axis < range->global.rank; axis++) {
        size_t end = size_add(range->global.extent[axis], range->offset[axis]);
        if (range->global.rank == 1)
            end = whole_root(end, facts->usage.id_rank);
        if (is_first_size)
            set_side(problem, end);
        /* A square problem that is set stays square, however far the range was rounded up. */
        if (is_first_size ||
            range->global.extent[0] != range->global.extent[range->global.rank - 1])
            set_axis(problem, (int)axis, end);
    }
}

/* With nothing set but a local size, the side is a multiple of it. */
static size_t usual_side_for(const struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    unsigned rank = 1;
    for (size_t i = 0; i < plan->step_count; i++)
        rank = MAX(rank, resolver->steps[i].usage.dimensions);
    for (size_t i = 0; i < plan->buffer_count; i++)
        rank = MAX(rank, plan->buffers[i].kind == ARGUMENT_LOCAL ? 1 : resolver->buffers[i].rank);
    size_t side = usual_side[rank];
    for (size_t i = 0; i < plan->step_count; i++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            side = size_round_up(side, resolver->steps[i].kernel->required_group[axis]);
            side = size_round_up(side, plan->steps[i].range.local.extent[axis]);
        }
    }
    return side;
}

/* A size that the user defines is as good as an argument, where nothing else is set. */
static void follow_size_macros(struct resolver *resolver)
{
    const struct preprocessed *code = &resolver->input->outline->code;
    for (size_t i = 0; i < code->macro_count; i++) {
        const struct macro *macro = &code->macros[i];
        if (macro->has_value && macro->value.kind == NUMBER_INTEGER && macro->value.integer > 0 &&
            role_of_name(macro->name) == ROLE_SIZE &&
            experiment_get(resolver->experiment, DEFINE_KEY(macro->name)))
            set_side(&resolver->problem, (size_t)macro->value.integer);
    }
}

/* Only where nothing else is set: a reference of the wrong length must not resize the problem. */
static void follow_references(struct resolver *resolver)
{
    for (size_t i = 0; i < resolver->plan->buffer_count; i++) {
        struct buffer_facts *facts = &resolver->buffers[i];
        struct shape shape;
        if (!resolver_buffer_shape(resolver, facts, &shape))
            facts->data = facts->buffer->reference_shape;
    }
    follow_buffers(resolver, true);
    follow_buffers(resolver, false);
}

void problem_size_find(struct resolver *resolver)
{
    struct problem_size *problem = &resolver->problem;
    problem->implied = pool_alloc(&resolver->scratch, resolver->plan->param_count, sizeof(size_t));
    follow_index_shapes(resolver);
    for (size_t i = 0; i < resolver->argument_count; i++)
        follow_argument(resolver, &resolver->arguments[i]);
    follow_buffers(resolver, true);
    for (size_t i = 0; i < resolver->plan->step_count; i++)
        follow_range(problem, &resolver->steps[i]);
    follow_buffers(resolver, false);
    if (!problem->is_set)
        follow_size_macros(resolver);
    if (!problem->is_set)
        follow_references(resolver);
    if (!problem->is_set)
        problem->side = usual_side_for(resolver);
    for (int axis = 0; axis < 3; axis++)
        set_axis(problem, axis, problem->side);
}
