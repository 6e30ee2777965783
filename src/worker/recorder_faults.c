/* Looks for the faults that Oclgrind misses: undefined operations, races between work-groups, and
 * values that a reduction loses. */
#include "worker/recorder_state.h"

#include "core/plan/groups.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static bool comes_before(const struct recorded_fault *a, const struct recorded_fault *b)
{
    size_t axis = 2;
    while (axis && a->item[axis] == b->item[axis])
        axis--;
    return a->step == b->step && a->launch == b->launch && a->item[axis] < b->item[axis];
}

/* A check keeps the lowest work-item of each site, since threads come in any order. A recording
 * keeps every fault while there is much room. The caller holds the lock. */
static size_t keep_fault(struct recorder *recorder, const struct recorded_fault *fault)
{
    struct recording_head *head = recorder->head;
    bool keeps_all =
        recorder->order->detail != DETAIL_FAULTS && head->fault_count < RECORDING_MOST_FAULTS / 2;
    for (size_t i = 0; !keeps_all && i < head->fault_count; i++) {
        struct recorded_fault *known = &head->faults[i];
        if (known->site != fault->site || known->kind != fault->kind ||
            known->other_site != fault->other_site)
            continue;
        if (recorder->order->detail == DETAIL_FAULTS && comes_before(fault, known))
            *known = *fault;
        return i;
    }
    if (head->fault_count == RECORDING_MOST_FAULTS)
        return RECORDING_MOST_FAULTS;
    head->faults[head->fault_count] = *fault;
    atomic_signal_fence(memory_order_release);
    return head->fault_count++;
}

static struct recorded_fault fault_at(const struct sink_group *group, unsigned item, uint32_t site)
{
    struct recorded_fault fault = {.site = site,
                                   .step = group->recorder->step,
                                   .launch = group->recorder->launch,
                                   .region = RECORDED_NONE,
                                   .other_site = RECORDED_NONE};
    recording_global_id(&group->recorder->tables, &group->group, item, fault.item);
    return fault;
}

/* The site of the EVENT_UNDEFINED follows the one that it is about. */
static void add_undefined(struct sink_group *group, unsigned item, uint32_t site,
                          const struct recorded_fault *found)
{
    struct recorder *recorder = group->recorder;
    if (!group->kept && recorder->order->group_count)
        return;
    struct recorded_fault fault = fault_at(group, item, site);
    fault.kind = found->kind;
    memcpy(fault.operands, found->operands, sizeof fault.operands);
    pthread_mutex_lock(&recorder->lock);
    size_t row = keep_fault(recorder, &fault);
    pthread_mutex_unlock(&recorder->lock);
    if (group->kept && row < RECORDING_MOST_FAULTS)
        recorder_on_event(group, item, site + 1, (int64_t)row, NULL, 0);
}

void recorder_check_operation(struct sink_group *group, unsigned item, uint32_t site,
                              const void *left, const void *right)
{
    struct recorded_fault fault;
    if (undefined_operation(&group->recorder->tables.sites[site], left, right, &fault))
        add_undefined(group, item, site, &fault);
}

void recorder_check_image(struct sink_group *group, unsigned item, uint32_t site,
                          const struct image_use *use)
{
    struct recorded_fault fault;
    if (undefined_image_use(&group->recorder->tables.sites[site], use, &fault))
        add_undefined(group, item, site, &fault);
}

static struct recorded_group group_numbered(const struct ndrange *range, size_t number)
{
    struct recorded_group group = {number, {1, 1, 1}};
    size_t count = 1;
    struct ndrange box = groups_take_box(range, &number, &count);
    memcpy(group.size, box.global.extent, sizeof group.size);
    return group;
}

static void look_for_race(struct sink_group *group, const struct event *event,
                          const struct sink_access *access)
{
    struct recorder *recorder = group->recorder;
    enum touch_kind kind = event->flags & EVENT_IS_ATOMIC ? TOUCH_ATOMIC
                           : event->kind == EVENT_WRITE   ? TOUCH_WRITE
                                                          : TOUCH_READ;
    const unsigned char *written = recorder->order->counts_equal_writes ? NULL : access->bytes;
    struct toucher who = {(uint32_t)group->group.number + 1, event->site, event->item};
    pthread_mutex_lock(&recorder->lock);
    struct toucher other = group_races_touch(&recorder->races[event->region], who, kind,
                                             (size_t)event->offset, access->size, written);
    if (other.group) {
        struct recorded_group other_group =
            group_numbered(&recorder->tables.range, other.group - 1);
        struct recorded_fault fault = fault_at(group, event->item, event->site);
        fault.kind = FAULT_GROUP_RACE;
        fault.region = event->region;
        fault.offset = event->offset;
        fault.other_site = other.site;
        recording_global_id(&recorder->tables, &other_group, other.item, fault.other_item);
        keep_fault(recorder, &fault);
    }
    pthread_mutex_unlock(&recorder->lock);
}

/* Oclgrind tells the groups of a plain line apart. */
void recorder_prepare_races(struct recorder *recorder)
{
    struct recording *tables = &recorder->tables;
    const struct plan *plan = recorder->execution->plan;
    if (!recorder->order->finds_races ||
        (tables->range.global.rank == 1 && !ndrange_has_offset(&tables->range)))
        return;
    recorder->races = pool_alloc(&tables->pool, tables->region_count, sizeof *recorder->races);
    for (size_t i = 0; i < tables->region_count; i++) {
        const struct region *region = &tables->regions[i];
        if (region->buffer == RECORDED_NONE ? region->space == SPACE_GLOBAL
                                            : plan_buffer_is_output(&plan->buffers[region->buffer]))
            recorder->races[i].size = region->size;
    }
}

void recorder_free_races(struct recorder *recorder)
{
    for (size_t i = 0; recorder->races && i < recorder->tables.region_count; i++)
        group_races_free(&recorder->races[i]);
    recorder->races = NULL;
}

static size_t cell_size(const struct recording *tables, size_t region)
{
    return MAX(region_cell_type(tables, &tables->regions[region])->size, 1);
}

static void follow_values(struct sink_group *group, const struct event *event, const char *bytes)
{
    const struct recording *tables = &group->recorder->tables;
    struct lost_values *array = &group->arrays[event->region];
    size_t size = cell_size(tables, event->region);
    array->count = tables->regions[event->region].size / size + 1;
    bool is_zero = !bytes[0] && memcmp(bytes, bytes + 1, event->size - 1) == 0;
    for (size_t cell = (size_t)event->offset / size;
         cell * size < (size_t)event->offset + event->size; cell++) {
        if (event->kind == EVENT_WRITE)
            lost_values_write(array, event->item, event->site, cell, is_zero);
        else
            lost_values_read(array, event->item, cell);
    }
}

static void report_lost_values(struct sink_group *group, uint32_t region)
{
    struct recorder *recorder = group->recorder;
    size_t first = 0, count = lost_values_count(&group->arrays[region], &first);
    if (!count)
        return;
    const struct reduced_cell *cell = &group->arrays[region].cells[first];
    struct recorded_fault fault = fault_at(group, cell->item, cell->site);
    fault.kind = FAULT_NEVER_READ;
    fault.region = region;
    fault.offset = (int64_t)(first * cell_size(&recorder->tables, region));
    fault.operands[0] = number_unsigned(count);
    fault.operands[1] = number_unsigned(recorded_group_items(&group->group));
    pthread_mutex_lock(&recorder->lock);
    keep_fault(recorder, &fault);
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_prepare_lost_values(struct sink_group *group)
{
    struct recorder *recorder = group->recorder;
    size_t items = recorded_group_items(&group->group);
    if (!recorder->order->group_count && (items & (items - 1)))
        group->arrays = xcalloc(recorder->tables.region_count, sizeof *group->arrays);
}

void recorder_finish_lost_values(struct sink_group *group)
{
    struct recorder *recorder = group->recorder;
    for (uint32_t i = 0; group->arrays && i < recorder->tables.region_count; i++) {
        report_lost_values(group, i);
        lost_values_free(&group->arrays[i]);
    }
    free(group->arrays);
}

void recorder_check_access(struct sink_group *group, const struct event *event,
                           const struct sink_access *access)
{
    struct recorder *recorder = group->recorder;
    if (recorder->races && recorder->races[event->region].size)
        look_for_race(group, event, access);
    if (group->arrays && recorder->tables.regions[event->region].space == SPACE_LOCAL)
        follow_values(group, event, access->bytes);
}
