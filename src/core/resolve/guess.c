#include "core/resolve/guess.h"

#include "core/resolve/launch_check.h"
#include "core/resolve/problem_size.h"

static const size_t usual_group_side[] = {1, 64, 16, 4}; /* by rank */

enum { USUAL_ITERATIONS = 2, USUAL_RADIUS = 3 };

static struct shape shape_cube(size_t side, unsigned rank)
{
    return (struct shape){rank, {side, rank > 1 ? side : 1, rank > 2 ? side : 1}};
}

static struct shape shape_of_axes(const size_t axis[3], unsigned rank)
{
    return (struct shape){rank, {axis[0], rank > 1 ? axis[1] : 1, rank > 2 ? axis[2] : 1}};
}

static size_t guess_size(const struct problem_size *problem, unsigned rank, int axis)
{
    if (rank <= 1)
        return axis == NO_AXIS ? problem->side : problem->axis[axis];
    struct shape all = shape_of_axes(problem->axis, rank);
    return shape_count(&all);
}

/* The side of the work-group that a macro or a __local array is made for; 0 without either. */
static size_t tile_side(const struct preprocessed *code, const size_t tile[2], unsigned rank)
{
    for (size_t i = 0; i < code->macro_count; i++) {
        const struct macro *macro = &code->macros[i];
        if (macro->has_value && macro->value.kind == NUMBER_INTEGER && macro->value.integer >= 2 &&
            macro->value.integer <= 1024 && role_of_name(macro->name) == ROLE_BLOCK)
            return (size_t)macro->value.integer;
    }
    size_t side = rank > 1 && tile[1] ? MIN(tile[0], tile[1]) : whole_root(MIN(tile[0], 256), rank);
    while (side & (side - 1)) /* down to a power of two, which leaves out any halo */
        side &= side - 1;
    return tile[0] ? side : 0;
}

static void guess_local(struct resolver *resolver, const struct step_facts *facts)
{
    const struct resolve_input *input = resolver->input;
    struct ndrange *range = &facts->step->range;
    unsigned rank = range->global.rank;
    size_t tile = tile_side(&input->outline->code, facts->usage.tile, rank);
    const struct shape request = shape_cube(tile ? tile : usual_group_side[rank], rank);
    struct shape fitted = request;
    for (unsigned axis = 0; axis < rank; axis++) {
        size_t *size = &range->global.extent[axis];
        if (tile && facts->step->global_guessed && facts->has_size_argument)
            *size = size_round_up(*size, tile);
        while (!tile && *size % fitted.extent[axis])
            fitted.extent[axis] /= 2; /* a power of two, for kernels that halve their group */
    }
    /* A tiled kernel is wrong with any other size, and drivers take more than they promise. */
    struct kernel kernel = *facts->kernel;
    if (tile)
        kernel.group_limit = 0;
    for (size_t i = 0; input->suits_all_devices && i < input->devices->count; i++)
        fitted = launch_fit_local(input->devices->items[i], &kernel, &range->global, &fitted);
    range->local = launch_fit_local(input->device, &kernel, &range->global, &fitted);
    if (!tile || resolver->quiet || shape_count(&range->local) == shape_count(&request))
        return;
    findings_add(resolver->findings, "guess-local-size-unsuited", SEVERITY_WARNING, facts->at_local,
                 "the kernel seems to be written for groups of %s, which this range or device does "
                 "not allow; with the guessed %s its results may be wrong",
                 shape_text(&request).text, shape_text(&range->local).text);
    findings_fix(resolver->findings, "make the global size a multiple of %s, or set the local size",
                 shape_text(&request).text);
}

void guess_range(struct resolver *resolver, const struct step_facts *facts)
{
    const struct problem_size *problem = &resolver->problem;
    const struct usage *usage = &facts->usage;
    struct plan_step *step = facts->step;
    struct ndrange *range = &step->range;
    const size_t *required = facts->kernel->required_group;
    unsigned rank = step->global_guessed ? MAX(MAX(usage->dimensions, range->local.rank), 1)
                                         : range->global.rank;
    if (step->local_guessed && required[0]) {
        rank = step->global_guessed ? MAX(rank, kernel_required_rank(facts->kernel)) : rank;
        range->local = shape_of_axes(required, rank);
    }
    if (step->global_guessed) {
        bool may_round_up = !problem->is_set || facts->has_size_argument || !usage->dimensions;
        range->global = shape_of_axes(problem->axis, rank);
        if (rank == 1 && usage->id_rank > 1)
            range->global = shape_line(guess_size(problem, usage->id_rank, NO_AXIS));
        for (unsigned axis = 0; axis < rank; axis++) {
            size_t *size = &range->global.extent[axis];
            *size =
                usage->dimensions && *size > range->offset[axis] ? *size - range->offset[axis] : 1;
            if (may_round_up && axis < range->local.rank)
                *size = size_round_up(*size, range->local.extent[axis]);
        }
    }
    if (step->local_guessed && !required[0] && usage->uses_groups)
        guess_local(resolver, facts);
}

struct number guess_value(const struct resolver *resolver, const struct argument_facts *facts,
                          size_t component)
{
    const struct type *type = &facts->argument->type;
    const struct component *part = &type->components[component];
    struct argument_usage usage = *facts->usage;
    const struct shape *local = &facts->owner->step->range.local;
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
    size_t implied = problem_size_of_argument(resolver, facts->argument->name);
    size_t value = implied ? implied : by_role[usage.role];
    while (!scalar_holds(part->scalar, number_unsigned(value)))
        value /= 2;
    return number_unsigned(value);
}

/* Nothing can watch the ends of __local memory on a real device, so the guess leaves room for a
 * halo or a second half. */
static size_t guess_local_count(const struct resolver *resolver, const struct buffer_facts *facts)
{
    const struct plan_step *step = facts->owner->step;
    const struct shape *group = step->range.local.rank ? &step->range.local : &step->range.global;
    size_t count = size_multiply(
        MAX(shape_count(group), size_multiply(group->extent[0], facts->usage.local_stride)), 2);
    if (facts->usage.rank)
        count = MAX(count, guess_size(&resolver->problem, facts->usage.rank, NO_AXIS));
    size_t sharers = 0;
    for (size_t i = 0; i < step->binding_count; i++)
        sharers += step->bindings[i].kind == ARGUMENT_LOCAL;
    uint64_t limit = device_number(resolver->input->device, CL_DEVICE_LOCAL_MEM_SIZE);
    uint64_t room = limit - MIN(limit, facts->owner->kernel->local_bytes);
    size_t fitting = (size_t)(room / MAX(sharers, 1) / facts->buffer->type.size);
    return MAX(MIN(MAX(count, facts->usage.constant_reach), fitting), 1);
}

static struct shape guess_first_shape(const struct resolver *resolver,
                                      const struct buffer_facts *facts)
{
    const struct usage *kernel = &facts->owner->usage;
    const struct ndrange *range = &facts->owner->step->range;
    size_t reach = facts->usage.constant_reach;
    if (facts->buffer->kind == ARGUMENT_LOCAL)
        return shape_line(guess_local_count(resolver, facts));
    if (facts->has_only_constant_indices)
        return shape_line(reach);
    struct shape named = problem_size_of_buffer(resolver, facts);
    if (named.rank)
        return named;
    unsigned rank = facts->rank;
    bool by_axis =
        argument_is_image(facts->buffer->kind) ||
        (!resolver->problem.has_size_without_axis && (rank > 1 || kernel->dimensions == 1));
    struct shape shape = by_axis ? shape_of_axes(resolver->problem.axis, rank)
                                 : shape_cube(resolver->problem.side, rank);
    /* A kernel without a size has nothing to guard with, so all of its range needs room. */
    bool may_guard = facts->owner->has_size_argument && !kernel->splits_id;
    if (facts->usage.follows_id && !may_guard && range->global.rank == rank) {
        for (unsigned axis = 0; axis < rank; axis++)
            shape.extent[axis] =
                MAX(shape.extent[axis], size_add(range->global.extent[axis], range->offset[axis]));
    }
    shape.extent[0] = size_multiply(shape.extent[0], MAX(facts->usage.stride, 1));
    return shape_count(&shape) < reach ? shape_line(reach) : shape;
}

struct shape guess_shape(const struct resolver *resolver, const struct buffer_facts *facts)
{
    const struct plan_buffer *buffer = facts->buffer;
    const struct resolve_input *input = resolver->input;
    struct shape shape = guess_first_shape(resolver, facts);
    for (size_t i = 0; i < input->growth_count; i++) {
        size_t count = input->growths[i].count;
        if (!str_equal(input->growths[i].buffer, buffer->name) || count <= shape_count(&shape))
            continue;
        size_t *last = &shape.extent[shape.rank - 1];
        size_t slab = shape_count(&shape) / *last;
        *last = size_round_up(count, slab) / slab;
    }
    uint64_t constant_bytes = device_number(input->device, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    size_t most =
        buffer->kind == ARGUMENT_CONSTANT ? (size_t)(constant_bytes / buffer->type.size) : 0;
    return most && shape_count(&shape) > most ? shape_line(most) : shape;
}

const char *guess_fill(struct resolver *resolver, const struct buffer_facts *facts,
                       enum scalar scalar)
{
    const struct plan_buffer *buffer = facts->buffer;
    bool accumulates = facts->usage.is_written && facts->has_only_constant_indices;
    if (!facts->usage.is_read || buffer->write_only || accumulates)
        return "0";
    if (scalars[scalar].is_real)
        return argument_is_image(buffer->kind) ? "(col + row) % 10 / 10.0" : "1 + i % 10";
    /* Integers may be used as indices, so they stay below the side. */
    size_t limit = resolver->problem.side;
    while (!scalar_holds(scalar, number_unsigned(limit - 1)))
        limit /= 2;
    return buffer->count <= limit ? "i" : pool_format(&resolver->plan->pool, "i %% %zu", limit);
}
