#include "worker/recorder_tables.h"

static uint32_t add_type(struct recording *tables, struct recorded_type type)
{
    *POOL_APPEND(&tables->pool, tables->types, tables->type_count) = type;
    return (uint32_t)tables->type_count - 1;
}

static uint32_t add_scalar(struct recording *tables, enum scalar scalar)
{
    return add_type(tables, (struct recorded_type){RECORDED_SCALAR, scalars[scalar].name,
                                                   scalars[scalar].size, scalar, RECORDED_NONE});
}

/* A struct gets the same flat fields, such as "position.x", as it has on the rest of the screen. */
static uint32_t add_element(struct recording *tables, const struct type *type)
{
    struct recorded_type added = {RECORDED_OPAQUE, type->name, type->size,
                                  .element = RECORDED_NONE};
    if (type->is_struct) {
        added.kind = RECORDED_STRUCT;
        for (size_t i = 0; i < type->component_count; i++) {
            const struct component *component = &type->components[i];
            *POOL_APPEND(&tables->pool, added.fields, added.field_count) = (struct recorded_field){
                component->name, add_scalar(tables, component->scalar), component->offset};
        }
    } else if (type->component_count == 1) {
        return add_scalar(tables, type->components[0].scalar);
    } else if (type->component_count) {
        added.kind = RECORDED_VECTOR;
        added.scalar = type->components[0].scalar;
        added.element = add_scalar(tables, added.scalar);
        added.count = type->component_count;
    }
    return add_type(tables, added);
}

static struct region buffer_region(struct recording *tables, const struct plan *plan, size_t index)
{
    const struct plan_buffer *buffer = &plan->buffers[index];
    uint32_t element = add_element(tables, &buffer->type);
    size_t size = plan_buffer_bytes(buffer);
    return (struct region){
        buffer->name,
        buffer->kind == ARGUMENT_LOCAL      ? SPACE_LOCAL
        : buffer->kind == ARGUMENT_CONSTANT ? SPACE_CONSTANT
        : argument_is_image(buffer->kind)   ? SPACE_IMAGE
                                            : SPACE_GLOBAL,
        add_type(tables,
                 (struct recorded_type){RECORDED_ARRAY, "", size, tables->types[element].scalar,
                                        element, size ? buffer->count : 0}),
        size,
        (uint32_t)index,
        .function = RECORDED_NONE};
}

struct recording recorder_tables(const struct recording *program, const struct plan *plan,
                                 const struct plan_step *step, const uint64_t *addresses)
{
    struct recording tables = *program;
    tables.range = step->range;
    tables.types = NULL;
    tables.type_count = 0;
    tables.region_count += plan->buffer_count;
    tables.regions = pool_alloc(&tables.pool, tables.region_count, sizeof *tables.regions);
    for (size_t i = 0; i < program->type_count; i++)
        add_type(&tables, program->types[i]);
    for (size_t i = 0; i < program->region_count; i++)
        tables.regions[i] = program->regions[i];
    for (size_t i = 0; i < plan->buffer_count; i++)
        tables.regions[program->region_count + i] = buffer_region(&tables, plan, i);
    for (size_t i = 0; i < step->binding_count; i++) {
        const struct binding *binding = &step->bindings[i];
        if (argument_takes_buffer(binding->kind))
            tables.regions[program->region_count + binding->buffer].address =
                addresses[i] - binding->region[0];
    }
    return tables;
}
