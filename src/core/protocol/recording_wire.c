#include "core/protocol/recording_wire.h"

#include <limits.h>
#include <string.h>

static void wire_site_list(struct wire *wire, struct site_list *list)
{
    WIRE_EACH (wire, uint32_t, site, list->sites, list->count)
        WIRE(wire, *site);
}

static void wire_site(struct wire *wire, struct site *site)
{
    WIRE_ENUM(wire, site->kind, EVENT_KIND_COUNT);
    WIRE(wire, site->line);
    WIRE(wire, site->column);
    WIRE(wire, site->function);
    WIRE(wire, site->loop);
    WIRE(wire, site->callee);
    WIRE_ENUM(wire, site->operation, OPERATION_COUNT);
    wire_text(wire, &site->name);
    WIRE_ENUM(wire, site->scalar, SCALAR_COUNT);
    WIRE(wire, site->lanes);
    WIRE_ENUM(wire, site->operand, SCALAR_COUNT);
    wire_site_list(wire, &site->inputs);
    wire_site_list(wire, &site->address_inputs);
    WIRE(wire, site->constant);
}

static void wire_recorded_type(struct wire *wire, struct recorded_type *type)
{
    WIRE_ENUM(wire, type->kind, RECORDED_TYPE_KIND_COUNT);
    wire_text(wire, &type->name);
    WIRE(wire, type->size);
    WIRE_ENUM(wire, type->scalar, SCALAR_COUNT);
    WIRE(wire, type->element);
    WIRE(wire, type->count);
    WIRE_ENUM(wire, type->space, SPACE_COUNT);
    WIRE_EACH (wire, struct recorded_field, field, type->fields, type->field_count) {
        wire_text(wire, &field->name);
        WIRE(wire, field->type);
        WIRE(wire, field->offset);
    }
}

static void wire_region(struct wire *wire, struct region *region)
{
    wire_text(wire, &region->name);
    WIRE_ENUM(wire, region->space, SPACE_COUNT);
    WIRE(wire, region->type);
    WIRE(wire, region->size);
    WIRE(wire, region->buffer);
    WIRE(wire, region->address);
    WIRE(wire, region->function);
    WIRE(wire, region->first_line);
    WIRE(wire, region->last_line);
    wire_bool(wire, &region->is_parameter);
    size_t size = region->initial ? region->size : 0;
    const void *initial = region->initial ? region->initial : "";
    wire_blob(wire, &initial, &size);
    region->initial = size && size == region->size ? initial : NULL;
}

void wire_recording_tables(struct wire *wire, struct recording *recording)
{
    wire->pool = &recording->pool;
    WIRE_ENUM(wire, recording->detail, DETAIL_COUNT);
    WIRE(wire, recording->range);
    WIRE(wire, recording->kernel);
    WIRE_EACH (wire, struct site, site, recording->sites, recording->site_count)
        wire_site(wire, site);
    WIRE_EACH (wire, struct recorded_function, function, recording->functions,
               recording->function_count) {
        wire_text(wire, &function->name);
        WIRE(wire, function->line);
    }
    WIRE_EACH (wire, struct recorded_loop, loop, recording->loops, recording->loop_count)
        WIRE(wire, *loop);
    WIRE_EACH (wire, struct recorded_type, type, recording->types, recording->type_count)
        wire_recorded_type(wire, type);
    WIRE_EACH (wire, struct region, region, recording->regions, recording->region_count)
        wire_region(wire, region);
}

/* A worker that died did not close its last group. */
static bool read_head(struct recording *recording, const struct recording_head *head,
                      size_t area_size, size_t tables_size)
{
    size_t events_at = recording_events_at(tables_size);
    recording->end = head->end;
    recording->watched_writer = head->watched_writer;
    recording->group_count = head->group_count;
    recording->fault_count = head->fault_count;
    recording->event_count = head->event_count;
    if (recording->end >= RECORDING_END_COUNT || recording->group_count > RECORDING_MOST_GROUPS ||
        recording->fault_count > RECORDING_MOST_FAULTS || events_at > area_size ||
        recording->event_count > (area_size - events_at) / sizeof(struct event))
        return false;
    recording->data = (const unsigned char *)head;
    recording->data_size = area_size;
    recording->events = (const void *)(recording->data + events_at);
    recording->faults =
        pool_copy(&recording->pool, head->faults, recording->fault_count, sizeof *head->faults);
    recording->groups =
        pool_copy(&recording->pool, head->groups, recording->group_count, sizeof *head->groups);
    for (size_t i = 0; i < recording->group_count; i++) {
        struct recorded_group *group = &recording->groups[i];
        size_t end = i + 1 < recording->group_count ? group[1].first_event : recording->event_count;
        group->event_count = end - group->first_event;
        group->is_complete = *(const unsigned char *)&head->groups[i].is_complete == 1;
    }
    return true;
}

static bool link_buffers(struct recording *recording, const struct plan *plan, const char *memory)
{
    for (size_t i = 0; i < recording->region_count; i++) {
        struct region *region = &recording->regions[i];
        if (region->buffer == RECORDED_NONE)
            continue;
        if (region->buffer >= plan->buffer_count)
            return false;
        const struct plan_buffer *buffer = &plan->buffers[region->buffer];
        if (region->size != plan_buffer_bytes(buffer))
            return false;
        region->initial = plan_buffer_has_contents(buffer) ? memory + buffer->before_at : NULL;
    }
    for (size_t i = 0; i < recording->fault_count; i++) {
        if (recording->faults[i].step >= plan->step_count)
            return false;
    }
    return true;
}

static const char *locate(const struct source *source, const char *const *paths, unsigned *line)
{
    struct place place = source_place(source, *line, 0);
    const struct source_file *file = *line && place.line ? source_find(source, place.file) : NULL;
    *line = file ? place.line : 0;
    return file ? paths[file - source->files] : NULL;
}

static void locate_all(struct recording *recording, const struct source *source)
{
    const char **paths = pool_alloc(&recording->pool, source->file_count, sizeof *paths);
    for (size_t i = 0; i < source->file_count; i++)
        paths[i] = pool_text(&recording->pool, source->files[i].path);
    for (size_t i = 0; i < recording->site_count; i++) {
        struct site *site = &recording->sites[i];
        site->text_line = site->line;
        site->file = locate(source, paths, &site->line);
    }
    for (size_t i = 0; i < recording->function_count; i++) {
        struct recorded_function *function = &recording->functions[i];
        function->name = kernel_shown_name(function->name);
        function->file = locate(source, paths, &function->line);
    }
    for (size_t i = 0; i < recording->region_count; i++) {
        struct region *region = &recording->regions[i];
        region->file = locate(source, paths, &region->first_line);
        if (!locate(source, paths, &region->last_line))
            region->last_line = UINT_MAX;
    }
}

bool recording_receive(struct recording *recording, const struct plan *plan, const char *memory,
                       const struct source *source)
{
    *recording = (struct recording){0};
    if (!plan->recording_size)
        return false;
    const struct recording_head *head = (const void *)(memory + plan->recording_at);
    size_t tables_size = MIN(head->tables_size, plan->recording_size - sizeof *head);
    struct wire wire = {.reading = true, .at = (const char *)(head + 1), .left = tables_size};
    wire_recording_tables(&wire, recording);
    if (wire.failed || !read_head(recording, head, plan->recording_size, tables_size) ||
        !recording_is_valid(recording) || !link_buffers(recording, plan, memory)) {
        recording_free(recording);
        return false;
    }
    locate_all(recording, source);
    return true;
}
