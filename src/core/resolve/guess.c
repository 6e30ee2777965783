#include "core/resolve/guess.h"

#include "core/resolve/launch_check.h"
#include "core/resolve/problem_size.h"

static const size_t usual_group_side[] = {1, 64, 16, 4}; /* by rank */

enum { USUAL_ITERATIONS = 2, USUAL_RADIUS = 3 };

static struct shape problem_shape(const struct problem_size *problem, unsigned rank, bool by_axis)
{
    struct shape shape = {rank, {1, 1, 1}};
    for (unsigned axis = 0; axis < rank; axis++)
        shape.extent[axis] = by_axis ? problem->axis[axis] : problem->side;
    return shape;
}

static size_t guess_size(const struct problem_size *problem, unsigned rank, int axis)
{
    if (rank <= 1)
        return axis == NO_AXIS ? problem->side : problem->axis[axis];
    struct shape whole = problem_shape(problem, rank, true);
    return shape_count(&whole);
}

static size_t block_macro(const struct outline *outline)
{
    for (size_t i = 0; i < outline->code.macro_count; i++) {
        const struct macro *macro = &outline->code.macros[i];
        if (macro->has_value && macro->value.kind == NUMBER_INTEGER && macro->value.integer >= 2 &&
            macro->value.integer <= 1024 && role_of_name(macro->name) == ROLE_BLOCK)
            return (size_t)macro->value.integer;
    }
    return 0;
}

static size_t power_of_two_within(size_t size)
{
    size_t power = 1;
    while (power <= size / 2)
        power *= 2;
    return power;
}

static struct shape preferred_local(const struct resolver *resolver, const struct step_facts *facts,
                                    unsigned rank)
{
    const size_t *tile = facts->usage.tile;
    size_t side = block_macro(resolver->input->outline);
    if (!side && tile[0] && (rank > 1) == (tile[1] != 0))
        side = power_of_two_within(rank > 1 ? MIN(tile[0], tile[1])
                                            : MIN(tile[0], 256)); /* less any halo */
    else if (!side && tile[0])
        side = power_of_two_within(whole_root(MIN(tile[0], 256), rank));
    struct shape request = {rank, {1, 1, 1}};
    for (unsigned axis = 0; axis < rank; axis++)
        request.extent[axis] = side ? side : usual_group_side[rank];
    return request;
}

static bool has_size_argument(const struct step_facts *facts)
{
    for (size_t i = 0; i < facts->kernel->argument_count; i++) {
        if (facts->kernel->arguments[i].kind == ARGUMENT_VALUE &&
            facts->usage.arguments[i].role == ROLE_SIZE)
            return true;
    }
    return false;
}

static void guess_local(struct resolver *resolver, struct plan_step *step,
                        const struct step_facts *facts)
{
    const struct resolve_input *input = resolver->input;
    struct ndrange *range = &step->range;
    const struct shape request = preferred_local(resolver, facts, range->global.rank);
    bool is_tiled = block_macro(input->outline) || facts->usage.tile[0];
    struct shape fitted = request;
    for (unsigned axis = 0; axis < request.rank; axis++) {
        size_t *size = &range->global.extent[axis];
        if (is_tiled && step->global_guessed && has_size_argument(facts))
            *size = size_round_up(*size, request.extent[axis]);
        while (!is_tiled &&
               *size % fitted.extent[axis]) /* a power of two, for kernels that halve their group */
            fitted.extent[axis] /= 2;
    }
    /* A tiled kernel is wrong with any other size, and drivers take more than they promise. */
    struct kernel kernel = *facts->kernel;
    if (is_tiled)
        kernel.group_limit = 0;
    for (size_t i = 0; input->suits_all_devices && i < input->devices->count; i++)
        fitted = launch_fit_local(input->devices->items[i], &kernel, &range->global, &fitted);
    range->local = launch_fit_local(input->device, &kernel, &range->global, &fitted);
    if (!is_tiled || resolver->quiet || shape_count(&range->local) == shape_count(&request))
        return;
    findings_add(resolver->findings, "guess-local-size-unsuited", SEVERITY_WARNING,
                 resolver_place(resolver, STEP_KEY(step->section, "local")),
                 "the kernel seems to be written for groups of %s, which this range or device does "
                 "not allow; with the guessed %s its results may be wrong",
                 shape_text(&request).text, shape_text(&range->local).text);
    findings_fix(resolver->findings, "make the global size a multiple of %s, or set the local size",
                 shape_text(&request).text);
}

void guess_range(struct resolver *resolver, size_t index)
{
    struct plan_step *step = &resolver->plan->steps[index];
    struct ndrange *range = &step->range;
    const struct step_facts *facts = &resolver->steps[index];
    const size_t *required = facts->kernel->required_group;
    unsigned rank = step->global_guessed ? MAX(MAX(facts->usage.dimensions, range->local.rank), 1)
                                         : range->global.rank;
    if (step->local_guessed && required[0]) {
        unsigned needed = kernel_required_rank(facts->kernel);
        rank = step->global_guessed ? MAX(rank, needed) : rank;
        range->local = (struct shape){
            rank, {required[0], rank > 1 ? required[1] : 1, rank > 2 ? required[2] : 1}};
    }
    if (step->global_guessed) {
        range->global = problem_shape(&resolver->problem, rank, true);
        if (rank == 1 && facts->usage.id_rank > 1)
            range->global =
                shape_line(guess_size(&resolver->problem, facts->usage.id_rank, NO_AXIS));
        for (unsigned axis = 0; axis < rank; axis++) {
            size_t *size = &range->global.extent[axis];
            *size = facts->usage.dimensions && *size > range->offset[axis]
                        ? *size - range->offset[axis]
                        : 1;
            if (axis < range->local.rank &&
                (!resolver->problem.is_set || has_size_argument(facts) || !facts->usage.dimensions))
                *size = size_round_up(*size, range->local.extent[axis]);
        }
    }
    if (step->local_guessed && !required[0] && facts->usage.uses_groups)
        guess_local(resolver, step, facts);
}

struct number guess_value(const struct resolver *resolver, size_t step, size_t index,
                          size_t component)
{
    const struct type *type = &resolver->steps[step].kernel->arguments[index].type;
    const struct component *part = &type->components[component];
    struct argument_usage usage = resolver->steps[step].usage.arguments[index];
    const struct shape *local = &resolver->plan->steps[step].range.local;
    if (scalars[part->scalar].is_real)
        return number_real(1);
    if (type->is_struct)
        usage = (struct argument_usage){.role = role_of_name(part->name),
                                        .axis = axis_of_name(part->name)};
    else if (type->component_count > 1)
        usage.axis = component < 3 ? (int)component : NO_AXIS;
    const size_t by_role[] = {[ROLE_UNKNOWN] = 1,
                              [ROLE_SIZE] = guess_size(&resolver->problem, usage.rank, usage.axis),
                              [ROLE_OFFSET] = 0,
                              [ROLE_STEP] = 1,
                              [ROLE_ITERATIONS] = USUAL_ITERATIONS,
                              [ROLE_RADIUS] = USUAL_RADIUS,
                              [ROLE_BLOCK] = local->rank ? local->extent[0] : usual_group_side[3]};
    size_t implied =
        problem_size_of_argument(resolver, resolver->steps[step].kernel->arguments[index].name);
    size_t value = implied ? implied : by_role[usage.role];
    while (!scalar_holds(part->scalar, number_unsigned(value)))
        value /= 2;
    return number_unsigned(value);
}

/* Nothing can watch the ends of __local memory on a real device, so the guess leaves room for a
 * halo or a second half. */
static size_t guess_local_count(const struct resolver *resolver, size_t index)
{
    const struct buffer_facts *facts = &resolver->buffers[index];
    const struct plan_step *step = &resolver->plan->steps[facts->step];
    const struct shape *group = step->range.local.rank ? &step->range.local : &step->range.global;
    size_t count = size_multiply(
        MAX(shape_count(group), size_multiply(group->extent[0], facts->usage.local_stride)), 2);
    if (facts->usage.rank)
        count = MAX(count, guess_size(&resolver->problem, facts->usage.rank, NO_AXIS));
    size_t sharers = 0;
    for (size_t i = 0; i < step->binding_count; i++)
        sharers += step->bindings[i].kind == ARGUMENT_LOCAL;
    uint64_t limit = device_number(resolver->input->device, CL_DEVICE_LOCAL_MEM_SIZE);
    uint64_t room = limit - MIN(limit, resolver->steps[facts->step].kernel->local_bytes);
    size_t fitting = (size_t)(room / MAX(sharers, 1) / resolver->plan->buffers[index].type.size);
    return MAX(MIN(MAX(count, facts->usage.constant_reach), fitting), 1);
}

static struct shape guess_first_shape(const struct resolver *resolver, size_t index)
{
    const struct plan_buffer *buffer = &resolver->plan->buffers[index];
    const struct buffer_facts *facts = &resolver->buffers[index];
    const struct step_facts *step = &resolver->steps[facts->step];
    const struct ndrange *range = &resolver->plan->steps[facts->step].range;
    if (buffer->kind == ARGUMENT_LOCAL)
        return shape_line(guess_local_count(resolver, index));
    if (has_only_constant_indices(&facts->usage))
        return shape_line(facts->usage.constant_reach);
    struct shape named = problem_size_of_buffer(resolver, index);
    if (named.rank)
        return named;
    unsigned rank = problem_size_rank(resolver, index);
    bool by_axis = argument_is_image(buffer->kind) || (!resolver->problem.has_size_without_axis &&
                                                       (rank > 1 || step->usage.dimensions == 1));
    struct shape shape = problem_shape(&resolver->problem, rank, by_axis);
    /* A kernel without a size has nothing to guard with, so all of its range needs room. */
    bool may_guard = has_size_argument(step) && !step->usage.splits_id;
    if (facts->usage.follows_id && !may_guard && range->global.rank == rank) {
        for (unsigned axis = 0; axis < rank; axis++)
            shape.extent[axis] =
                MAX(shape.extent[axis], size_add(range->global.extent[axis], range->offset[axis]));
    }
    shape.extent[0] = size_multiply(shape.extent[0], MAX(facts->usage.stride, 1));
    return shape_count(&shape) < facts->usage.constant_reach
               ? shape_line(facts->usage.constant_reach)
               : shape;
}

struct shape guess_shape(const struct resolver *resolver, size_t index)
{
    const struct plan_buffer *buffer = &resolver->plan->buffers[index];
    const struct resolve_input *input = resolver->input;
    struct shape shape = guess_first_shape(resolver, index);
    for (size_t i = 0; i < input->growth_count; i++) {
        size_t count = input->growths[i].count;
        if (!str_equal(input->growths[i].buffer, buffer->name) || count <= shape_count(&shape))
            continue;
        size_t *last = &shape.extent[shape.rank - 1];
        size_t slab = shape_count(&shape) / *last;
        *last = size_round_up(count, slab) / slab;
    }
    size_t constant_limit =
        (size_t)(device_number(input->device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE) /
                 buffer->type.size);
    if (buffer->kind == ARGUMENT_CONSTANT && constant_limit && shape_count(&shape) > constant_limit)
        return shape_line(constant_limit);
    return shape;
}

const char *guess_fill(struct resolver *resolver, size_t index, enum scalar scalar)
{
    const struct plan_buffer *buffer = &resolver->plan->buffers[index];
    const struct argument_usage *usage = &resolver->buffers[index].usage;
    bool accumulates = usage->is_written && has_only_constant_indices(usage);
    if (!usage->is_read || buffer->write_only || accumulates)
        return "0";
    if (scalars[scalar].is_real)
        return argument_is_image(buffer->kind) ? "(col + row) % 10 / 10.0" : "1 + i % 10";
    /* Integers may be used as indices, so they stay below the side. */
    size_t limit = resolver->problem.side;
    while (!scalar_holds(scalar, number_unsigned(limit - 1)))
        limit /= 2;
    return buffer->count <= limit ? "i" : pool_format(&resolver->plan->pool, "i %% %zu", limit);
}
