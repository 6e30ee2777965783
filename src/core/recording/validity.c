/* A recording comes from a worker, so it is checked once, and then trusted. */
#include "core/recording/events.h"

#include "core/plan/groups.h"

#include <stdlib.h>

enum { MOST_LANES = 16, MOST_GROUP_ITEMS = UINT16_MAX + 1 };

static bool is_row_or_none(uint32_t row, size_t count)
{
    return row == RECORDED_NONE || row < count;
}

static bool is_valid_type(const struct recording *recording, size_t index)
{
    const struct recorded_type *types = recording->types, *type = &types[index];
    if (type->kind == RECORDED_SCALAR)
        return type->size == scalars[type->scalar].size;
    if (type->kind == RECORDED_POINTER)
        return type->element < recording->type_count && type->size == sizeof(size_t);
    if (type->kind == RECORDED_VECTOR || type->kind == RECORDED_ARRAY)
        return type->element < index &&
               size_multiply(type->count, MAX(types[type->element].size, 1)) <= type->size &&
               (type->kind == RECORDED_ARRAY || (types[type->element].kind == RECORDED_SCALAR &&
                                                 types[type->element].scalar == type->scalar));
    for (size_t i = 0; i < type->field_count; i++) {
        const struct recorded_field *field = &type->fields[i];
        if (field->type >= index || size_add(field->offset, types[field->type].size) > type->size)
            return false;
    }
    return true;
}

static bool is_valid_list(const struct recording *recording, const struct site_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->sites[i] >= recording->site_count)
            return false;
    }
    return true;
}

static bool is_valid_site(const struct recording *recording, const struct site *site)
{
    bool has_loop = site->kind == EVENT_ROUND || site->kind == EVENT_LEAVE;
    return site->function < recording->function_count && site->lanes <= MOST_LANES &&
           (site->loop == RECORDED_NONE ? !has_loop : site->loop < recording->loop_count) &&
           (site->callee == RECORDED_NONE ? site->kind != EVENT_CALL
                                          : site->callee < recording->function_count) &&
           is_valid_list(recording, &site->inputs) &&
           is_valid_list(recording, &site->address_inputs);
}

static bool has_valid_tables(const struct recording *recording)
{
    bool is_valid = recording->kernel < recording->function_count;
    for (size_t i = 0; is_valid && i < recording->type_count; i++)
        is_valid = is_valid_type(recording, i);
    for (size_t i = 0; is_valid && i < recording->site_count; i++)
        is_valid = is_valid_site(recording, &recording->sites[i]);
    for (size_t i = 0; is_valid && i < recording->loop_count; i++)
        is_valid = is_row_or_none(recording->loops[i].parent, i) &&
                   recording->loops[i].site < recording->site_count;
    for (size_t i = 0; is_valid && i < recording->region_count; i++) {
        const struct region *region = &recording->regions[i];
        is_valid = region->type < recording->type_count &&
                   recording->types[region->type].size <= region->size &&
                   is_row_or_none(region->function, recording->function_count);
    }
    for (size_t i = 0; is_valid && i < recording->fault_count; i++) {
        const struct recorded_fault *fault = &recording->faults[i];
        bool has_cell = fault->kind == FAULT_GROUP_RACE || fault->kind == FAULT_NEVER_READ;
        is_valid = fault->kind < FAULT_KIND_COUNT && fault->site < recording->site_count &&
                   fault->operands[0].kind < NUMBER_KIND_COUNT &&
                   fault->operands[1].kind < NUMBER_KIND_COUNT &&
                   (fault->region == RECORDED_NONE ? !has_cell
                                                   : fault->region < recording->region_count) &&
                   (fault->other_site == RECORDED_NONE ? fault->kind != FAULT_GROUP_RACE
                                                       : fault->other_site < recording->site_count);
    }
    return is_valid;
}

static bool is_valid_event(const struct recording *recording, const struct event *event)
{
    if (event->site >= recording->site_count || event->kind != recording->sites[event->site].kind ||
        !is_row_or_none(event->region, recording->region_count))
        return false;
    if ((event->flags & EVENT_HAS_VALUE) && event->size > sizeof event->value &&
        (event->value > recording->data_size || event->size > recording->data_size - event->value))
        return false;
    if (event->kind == EVENT_UNDEFINED)
        return (uint64_t)event->offset < recording->fault_count;
    if (event->kind != EVENT_READ && event->kind != EVENT_WRITE)
        return true;
    if (event->flags & EVENT_IS_OUTSIDE)
        return !(event->flags & EVENT_HAS_VALUE);
    return event->region != RECORDED_NONE && event->offset >= 0 &&
           (uint64_t)event->offset + event->size <= recording->regions[event->region].size;
}

/* Nothing may be popped from a work-item's path that was not pushed. */
static bool follow_path(const struct event *event, uint32_t *depth)
{
    if (event->kind == EVENT_CALL || (event->kind == EVENT_ROUND && !event->offset))
        return ++*depth;
    if (event->kind == EVENT_RETURN || event->kind == EVENT_LEAVE)
        return (*depth)--;
    return event->kind != EVENT_ROUND || *depth;
}

static bool is_valid_group(const struct recording *recording, const struct recorded_group *group)
{
    struct shape grid = groups_grid(&recording->range.global, &recording->range.local);
    size_t items = recorded_group_items(group);
    if (!items || items > MOST_GROUP_ITEMS || group->number >= shape_count(&grid))
        return false;
    uint32_t *depths = xcalloc(items, sizeof *depths);
    bool is_valid = true;
    for (size_t i = 0; is_valid && i < group->event_count; i++) {
        const struct event *event = &recording->events[group->first_event + i];
        is_valid = event->item < items && is_valid_event(recording, event) &&
                   follow_path(event, &depths[event->item]);
    }
    free(depths);
    return is_valid;
}

bool recording_is_valid(const struct recording *recording)
{
    const struct ndrange *range = &recording->range;
    size_t next = 0;
    bool is_valid = range->global.rank >= 1 && range->global.rank <= 3 &&
                    range->local.rank == range->global.rank && shape_count(&range->local) &&
                    has_valid_tables(recording);
    for (size_t i = 0; is_valid && i < recording->group_count; i++) {
        const struct recorded_group *group = &recording->groups[i];
        is_valid = group->first_event == next &&
                   group->event_count <= recording->event_count - next &&
                   is_valid_group(recording, group);
        next += group->event_count;
    }
    return is_valid && next == recording->event_count;
}
