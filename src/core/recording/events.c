#include "core/recording/events.h"

#include "core/plan/groups.h"

const void *event_value(const struct recording *recording, const struct event *event)
{
    if (!(event->flags & EVENT_HAS_VALUE))
        return NULL;
    return event->size <= sizeof event->value ? (const void *)&event->value
                                              : recording->data + event->value;
}

static enum space address_space(enum space space)
{
    return space == SPACE_CONSTANT || space == SPACE_IMAGE ? SPACE_GLOBAL : space;
}

bool recording_pointer(const struct recording *recording, enum space space, uint64_t pointer,
                       uint32_t *region, int64_t *offset)
{
    /* Half the distance between two regions. */
    const int64_t reach = INT64_C(1) << (space == SPACE_PRIVATE ? 31 : 47);
    for (size_t i = 0; pointer && i < recording->region_count; i++) {
        const struct region *candidate = &recording->regions[i];
        int64_t distance = (int64_t)(pointer - candidate->address);
        if (candidate->address && address_space(candidate->space) == address_space(space) &&
            distance >= -reach && distance < reach) {
            *region = (uint32_t)i;
            *offset = distance;
            return true;
        }
    }
    return false;
}

const struct recorded_type *region_cell_type(const struct recording *recording,
                                             const struct region *region)
{
    const struct recorded_type *type = &recording->types[region->type];
    while (type->kind == RECORDED_ARRAY)
        type = &recording->types[type->element];
    return type;
}

size_t recorded_group_items(const struct recorded_group *group)
{
    return size_multiply(size_multiply(group->size[0], group->size[1]), group->size[2]);
}

void recording_local_id(const struct recorded_group *group, size_t item, size_t id[3])
{
    groups_id(&(struct shape){3, {group->size[0], group->size[1], group->size[2]}}, item, id);
}

void recording_global_id(const struct recording *recording, const struct recorded_group *group,
                         size_t item, size_t id[3])
{
    const struct ndrange *range = &recording->range;
    struct shape grid = groups_grid(&range->global, &range->local);
    size_t group_id[3];
    groups_id(&grid, group->number, group_id);
    recording_local_id(group, item, id);
    for (size_t axis = 0; axis < 3; axis++)
        id[axis] += group_id[axis] * range->local.extent[axis] + range->offset[axis];
}

const char *space_name(enum space space)
{
    static const char *const names[SPACE_COUNT] = {"private", "global", "constant", "local",
                                                   "image"};
    return names[space];
}

void recording_free(struct recording *recording)
{
    pool_free(&recording->pool);
    *recording = (struct recording){0};
}
