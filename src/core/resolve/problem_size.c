/* Guesses for kernels whose indices name each buffer's sides: those sizes then follow the buffers
 * that are set, and the other buffers follow them, square or not. */
#include "core/resolve/resolver.h"

size_t guess_implied_size(const struct resolver *resolver, const char *name)
{
    const struct plan_param *param = name ? plan_param(resolver->plan, name) : NULL;
    if (param && param->value_count == 1)
        return param->values[0].kind == NUMBER_INTEGER && param->values[0].integer > 0
                   ? (size_t)param->values[0].integer
                   : 0;
    for (size_t i = 0; param && i < resolver->implied_count; i++) {
        if (str_equal(resolver->implied[i].argument, name))
            return resolver->implied[i].size;
    }
    return 0;
}

static size_t side_size(const struct resolver *resolver, struct index_extent side)
{
    if (side.argument)
        return guess_implied_size(resolver, side.argument);
    return side.axis >= 0 ? resolver->extent.axis[side.axis] : 0;
}

/* All buffers with a side must hold it, so the smallest leads. */
static void imply(struct resolver *resolver, struct index_extent side, size_t size)
{
    size_t *known = side.argument || side.axis < 0 ? NULL : &resolver->extent.axis[side.axis];
    for (size_t i = 0; i < resolver->implied_count; i++) {
        if (str_equal(resolver->implied[i].argument, side.argument))
            known = &resolver->implied[i].size;
    }
    if (!size)
        return;
    if (known)
        *known = *known ? MIN(*known, size) : size;
    else if (side.argument)
        *POOL_APPEND(&resolver->scratch, resolver->implied, resolver->implied_count) =
            (struct implied_size){side.argument, size};
}

static void imply_from_buffer(struct resolver *resolver, size_t index, bool has_two_sizes)
{
    const struct index_shape *sides = &resolver->buffers[index].sides;
    struct shape shape;
    if (!sides->count || !buffer_set_shape(resolver, index, &shape) ||
        (sides->count == 2 && shape.rank != 2) == has_two_sizes)
        return;
    if (sides->count == 1) {
        imply(resolver, sides->items[0], shape_count(&shape));
        return;
    }
    for (unsigned i = 0; i < 2; i++) {
        size_t other = side_size(resolver, sides->items[!i]);
        if (shape.rank == 2)
            imply(resolver, sides->items[i], shape.extent[i]);
        else if (other && !side_size(resolver, sides->items[i]))
            imply(resolver, sides->items[i], shape_count(&shape) / other);
    }
}

static void set_axis(struct extent *extent, int axis, size_t size)
{
    if (axis >= 0 && size && !extent->axis[axis])
        extent->axis[axis] = size;
}

void guess_sizes_from_shapes(struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    for (size_t i = 0; plan->step_count == 1 && i < plan->buffer_count; i++) {
        if (plan->buffers[i].kind == ARGUMENT_GLOBAL || plan->buffers[i].kind == ARGUMENT_CONSTANT)
            resolver->buffers[i].sides = index_shape_of(
                resolver->input->outline, resolver->steps[0].kernel, plan->buffers[i].name);
    }
    for (int whole = 1; whole >= 0;
         whole--) { /* a plain count of a matrix needs one side from elsewhere */
        for (size_t i = 0; i < plan->buffer_count; i++)
            imply_from_buffer(resolver, i, whole);
    }
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct index_shape *sides = &resolver->buffers[i].sides;
        for (unsigned s = 0; s < sides->count; s++)
            set_axis(&resolver->extent, sides->items[s].axis, side_size(resolver, sides->items[s]));
        if (sides->count)
            set_axis(&resolver->extent, sides->column_axis, side_size(resolver, sides->items[0]));
    }
}

struct shape guess_shape_from_index(const struct resolver *resolver, size_t index)
{
    const struct index_shape *sides = &resolver->buffers[index].sides;
    struct shape shape = {sides->count, {1, 1, 1}};
    for (unsigned i = 0; i < sides->count; i++)
        shape.extent[i] = side_size(resolver, sides->items[i]);
    return shape_count(&shape) ? shape : (struct shape){0};
}
