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

static void imply_from_buffer(struct resolver *resolver, size_t index, bool has_two_sizes)
{
    const struct index_shape *indexed = &resolver->buffers[index].index_shape;
    struct shape shape;
    if (!indexed->count || !resolver_buffer_shape(resolver, index, &shape) ||
        (indexed->count == 2 && shape.rank != 2) == has_two_sizes)
        return;
    if (indexed->count == 1) {
        imply(resolver, indexed->items[0], shape_count(&shape));
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        size_t other = side_size(resolver, indexed->items[!i]);
        if (shape.rank == 2)
            imply(resolver, indexed->items[i], shape.extent[i]);
        else if (other && !side_size(resolver, indexed->items[i]))
            imply(resolver, indexed->items[i], shape_count(&shape) / other);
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
    }
    /* A plain count of a matrix needs one side from elsewhere, so those come last. */
    for (size_t i = 0; i < plan->buffer_count; i++)
        imply_from_buffer(resolver, i, true);
    for (size_t i = 0; i < plan->buffer_count; i++)
        imply_from_buffer(resolver, i, false);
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

struct shape problem_size_of_buffer(const struct resolver *resolver, size_t index)
{
    const struct index_shape *indexed = &resolver->buffers[index].index_shape;
    struct shape shape = {indexed->count, {1, 1, 1}};
    for (unsigned i = 0; i < indexed->count; i++)
        shape.extent[i] = side_size(resolver, indexed->items[i]);
    return shape_count(&shape) ? shape : (struct shape){0};
}

size_t whole_root(size_t count, unsigned rank)
{
    return rank <= 1 ? count : MAX((size_t)(pow((double)count, 1.0 / rank) + 1e-6), 1);
}

bool has_only_constant_indices(const struct argument_usage *usage)
{
    return usage->constant_reach && !usage->has_free_index && !usage->is_passed_on;
}

unsigned problem_size_rank(const struct resolver *resolver, size_t index)
{
    const struct buffer_facts *facts = &resolver->buffers[index];
    const struct usage *kernel = &resolver->steps[facts->step].usage;
    enum argument_kind kind = resolver->plan->buffers[index].kind;
    if (argument_is_image(kind))
        return kind == ARGUMENT_IMAGE3D ? 3 : 2;
    unsigned rank = MAX(facts->usage.rank, 1);
    return facts->usage.is_passed_on ? MAX(rank, MAX(kernel->dimensions, kernel->id_rank)) : rank;
}

static void set_side(struct problem_size *problem, size_t side)
{
    problem->side = MAX(problem->side, side);
    problem->is_set = true;
}

static void follow_sizes(struct resolver *resolver, size_t step)
{
    struct problem_size *problem = &resolver->problem;
    const struct step_facts *facts = &resolver->steps[step];
    for (size_t i = 0; i < facts->kernel->argument_count; i++) {
        const struct argument_usage *usage = &facts->usage.arguments[i];
        const struct plan_param *param =
            plan_param(resolver->plan, facts->kernel->arguments[i].name);
        if (usage->role != ROLE_SIZE || !param || param->value_count != 1 ||
            param->values[0].kind != NUMBER_INTEGER || param->values[0].integer < 1)
            continue;
        size_t size = whole_root((size_t)param->values[0].integer, usage->rank);
        set_side(problem, size);
        if (usage->axis == NO_AXIS)
            problem->has_size_without_axis |= usage->rank <= 1;
        set_axis(problem, usage->axis, size);
    }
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
        const struct argument_usage *usage = &resolver->buffers[i].usage;
        struct shape shape;
        if (resolver->plan->buffers[i].kind == ARGUMENT_LOCAL || has_only_constant_indices(usage) ||
            usage->follows_id != indexed_by_id || !resolver_buffer_shape(resolver, i, &shape) ||
            !shape_count(&shape))
            continue;
        if (usage->stride > 1)
            shape.extent[0] = MAX(shape.extent[0] / usage->stride, 1);
        size_t side = whole_root(shape_count(&shape), problem_size_rank(resolver, i));
        if (!chosen_side || (indexed_by_id ? side < chosen_side : side > chosen_side)) {
            chosen = shape;
            chosen_rank = problem_size_rank(resolver, i);
            chosen_side = side;
        }
    }
    if (chosen_side)
        follow_buffer(&resolver->problem, &chosen, chosen_rank);
}

static void follow_range(struct resolver *resolver, size_t step)
{
    struct problem_size *problem = &resolver->problem;
    const struct ndrange *range = &resolver->plan->steps[step].range;
    bool is_first_size = !problem->is_set;
    for (unsigned axis = 0; axis < range->global.rank; axis++) {
        size_t end = size_add(range->global.extent[axis], range->offset[axis]);
        if (range->global.rank == 1)
            end = whole_root(end, resolver->steps[step].usage.id_rank);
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
        rank =
            MAX(rank, plan->buffers[i].kind == ARGUMENT_LOCAL ? 1 : problem_size_rank(resolver, i));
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

void problem_size_find(struct resolver *resolver)
{
    struct problem_size *problem = &resolver->problem;
    problem->implied = pool_alloc(&resolver->scratch, resolver->plan->param_count, sizeof(size_t));
    follow_index_shapes(resolver);
    for (size_t i = 0; i < resolver->plan->step_count; i++)
        follow_sizes(resolver, i);
    follow_buffers(resolver, true);
    for (size_t i = 0; i < resolver->plan->step_count; i++)
        follow_range(resolver, i);
    follow_buffers(resolver, false);
    if (!problem->is_set)
        follow_size_macros(resolver);
    if (!problem->is_set)
        problem->side = usual_side_for(resolver);
    for (int axis = 0; axis < 3; axis++)
        set_axis(problem, axis, problem->side);
}
