/* The recorder's sink: it writes the events of a run into the shared memory, and looks for faults.
 * In a check, several work-groups call it at once, each from a thread of its own. */
#include "worker/execution.h"

#include "core/plan/groups.h"
#include "core/protocol/recording_wire.h"
#include "core/recording/group_races.h"
#include "core/recording/lost_values.h"
#include "recorder/sink.h"
#include "worker/recorder_tables.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_OF(name) #name
#define EXPANDED_TEXT_OF(name) TEXT_OF(name)

/* The simulator's global and local addresses have a buffer's number in their upper bits. */
enum { OFFSET_BITS = 48, BUFFER_NUMBERS = 1 << (64 - OFFSET_BITS) };

struct recorder {
    struct recorder_sink sink;
    struct recorder_sink **plugin_sink;
    struct execution *execution;
    const struct recorder_order *order;
    char *area;
    struct recording_head *head;
    struct event *events;
    char *data; /* the lowest value that did not fit into its event */
    pthread_mutex_t lock;
    enum recording_end early_end; /* RECORDING_COMPLETE while it goes on */
    bool has_lost_events;
    int64_t began, reported;

    /* The launch under way. */
    size_t step, launch;
    const struct plan_step *launched;
    struct recording tables;
    uint32_t *global_regions, *local_regions; /* by those numbers, plus 1 */
    struct group_races *races;                /* beside the regions; NULL if not looked for */
    size_t groups_begun, groups_ended;
};

struct sink_group {
    struct recorder *recorder;
    struct recorded_group group;
    struct recorded_group *kept; /* in the head, if its events are recorded */
    int64_t *rounds;             /* for each work-item and loop */
    struct lost_values *arrays;  /* beside the regions; NULL if not looked for */
};

/* ---- Events ---- */

static void add_event(struct recorder *recorder, struct event event, const void *value)
{
    struct event *next = &recorder->events[recorder->head->event_count];
    bool has_value = value && event.size && recorder->order->detail == DETAIL_VALUES;
    size_t apart = has_value && event.size > sizeof event.value ? size_round_up(event.size, 8) : 0;
    if (recorder->early_end == RECORDING_FULL ||
        (size_t)(recorder->data - (char *)next) < sizeof event + apart) {
        recorder->early_end = RECORDING_FULL;
        recorder->has_lost_events = true;
        return;
    }
    if (recorder->order->most_events &&
        recorder->head->event_count == recorder->order->most_events) {
        recorder->early_end = RECORDING_OUT_OF_TIME;
        recorder->has_lost_events = true;
        return;
    }
    if (apart) {
        recorder->data -= apart;
        event.value = (uint64_t)(recorder->data - recorder->area);
    }
    if (has_value)
        memcpy(apart ? recorder->data : (char *)&event.value, value, event.size);
    event.kind = (uint8_t)recorder->tables.sites[event.site].kind;
    event.flags |= has_value ? EVENT_HAS_VALUE : 0;
    *next = event;
    atomic_signal_fence(memory_order_release); /* the worker may be killed at any moment */
    recorder->head->event_count++;
}

static void on_event(struct sink_group *group, unsigned item, uint32_t site, int64_t offset,
                     const void *value, size_t size)
{
    const struct recording *tables = &group->recorder->tables;
    if (tables->sites[site].kind == EVENT_ROUND) {
        int64_t *round = &group->rounds[item * tables->loop_count + tables->sites[site].loop];
        offset = *round = offset ? *round + 1 : 0;
    }
    add_event(group->recorder,
              (struct event){site, (uint16_t)item, .region = RECORDED_NONE, (uint32_t)size, offset},
              value);
}

/* ---- Faults ---- */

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
        on_event(group, item, site + 1, (int64_t)row, NULL, 0);
}

static void on_operation(struct sink_group *group, unsigned item, uint32_t site, const void *left,
                         const void *right)
{
    struct recorded_fault fault;
    if (undefined_operation(&group->recorder->tables.sites[site], left, right, &fault))
        add_undefined(group, item, site, &fault);
}

static void on_image(struct sink_group *group, unsigned item, uint32_t site,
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
    bool is_harmless = !recorder->order->counts_equal_writes &&
                       memcmp(access->bytes, access->before, access->size) == 0;
    struct toucher who = {(uint32_t)group->group.number + 1, event->site, event->item};
    pthread_mutex_lock(&recorder->lock);
    struct toucher other = group_races_touch(&recorder->races[event->region], who, kind,
                                             (size_t)event->offset, access->size, is_harmless);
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

/* ---- Accesses ---- */

/* An index below 0 borrows from the buffer's number, so the nearest start is the right one. */
static uint32_t region_near(const struct recorder *recorder, enum space space, uint64_t address)
{
    if (space == SPACE_PRIVATE) {
        uint64_t region = (address - PRIVATE_ADDRESS(0) + (UINT64_C(1) << 31)) >> 32;
        return region < recorder->tables.region_count ? (uint32_t)region : RECORDED_NONE;
    }
    uint64_t number = (address + (UINT64_C(1) << (OFFSET_BITS - 1))) >> OFFSET_BITS;
    return (space == SPACE_LOCAL ? recorder->local_regions : recorder->global_regions)[number] - 1;
}

static bool writes_watched(const struct recorder_order *order, const struct region *region,
                           const struct event *event)
{
    return order->watched_size && event->kind == EVENT_WRITE &&
           region->buffer == order->watched_buffer &&
           (size_t)event->offset < order->watched_offset + order->watched_size &&
           (size_t)event->offset + event->size > order->watched_offset;
}

static void on_access(struct sink_group *group, unsigned item, const struct sink_access *access)
{
    struct recorder *recorder = group->recorder;
    struct event event = {access->site,
                          (uint16_t)item,
                          (uint8_t)recorder->tables.sites[access->site].kind,
                          (uint8_t)access->flags,
                          region_near(recorder, access->space, access->address),
                          (uint32_t)MIN(access->size, UINT32_MAX)};
    const struct region *region =
        event.region == RECORDED_NONE ? NULL : &recorder->tables.regions[event.region];
    event.offset = (int64_t)(access->address - (region ? region->address : 0));
    bool is_inside = region && access->bytes && event.offset >= 0 &&
                     size_add((size_t)event.offset, access->size) <= region->size;
    event.flags |= is_inside ? 0 : EVENT_IS_OUTSIDE;
    if (group->kept)
        add_event(recorder, event, is_inside ? access->bytes : NULL);
    if (!is_inside || !event.size)
        return;
    if (writes_watched(recorder->order, region, &event))
        recorder->head->watched_writer = group->group.number + 1;
    if (recorder->races && recorder->races[event.region].size)
        look_for_race(group, &event, access);
    if (group->arrays && region->space == SPACE_LOCAL)
        follow_values(group, &event, access->bytes);
}

/* ---- Work-groups ---- */

static struct sink_group *begin_group(struct recorder_sink *sink, size_t number,
                                      const size_t size[3], enum recording_detail *detail)
{
    struct recorder *recorder = (struct recorder *)sink;
    const struct recorder_order *order = recorder->order;
    struct recording_head *head = recorder->head;
    struct sink_group *group = xcalloc(1, sizeof *group);
    *group = (struct sink_group){recorder, {number, {size[0], size[1], size[2]}}};
    size_t items = recorded_group_items(&group->group);
    pthread_mutex_lock(&recorder->lock);
    bool is_leading = recorder->groups_begun++ < order->leading_groups;
    pthread_mutex_unlock(&recorder->lock);
    *detail = is_leading ? DETAIL_FAULTS : order->detail;
    if (*detail != DETAIL_FAULTS) {
        group->group.first_event = head->event_count;
        group->kept = &head->groups[head->group_count];
        *group->kept = group->group;
        atomic_signal_fence(memory_order_release);
        head->group_count++;
        group->rounds = xcalloc(items * recorder->tables.loop_count, sizeof *group->rounds);
    }
    if (!order->group_count && (items & (items - 1)))
        group->arrays = xcalloc(recorder->tables.region_count, sizeof *group->arrays);
    return group;
}

/* A check reports no progress, so that an endless loop meets its deadline. */
static bool goes_on(struct sink_group *group)
{
    struct recorder *recorder = group->recorder;
    if (recorder->sink.is_parallel)
        return true;
    int64_t now = clock_now();
    if (recorder->order->limit && now - recorder->began > recorder->order->limit &&
        recorder->early_end == RECORDING_COMPLETE)
        recorder->early_end = RECORDING_OUT_OF_TIME;
    if (now - recorder->reported > 5 * PROGRESS_INTERVAL) {
        double filled = (double)(recorder->head->event_count * sizeof(struct event)) /
                        (double)RECORDING_MOST_BYTES;
        double ended = (double)recorder->groups_ended / (double)recorder->sink.group_count;
        worker_state_report(recorder->execution->worker, PHASE_KERNEL, recorder->step,
                            MAX(filled, ended));
        recorder->reported = now;
    }
    return recorder->early_end == RECORDING_COMPLETE;
}

static bool end_group(struct sink_group *group, bool is_complete)
{
    struct recorder *recorder = group->recorder;
    for (uint32_t i = 0; group->arrays && i < recorder->tables.region_count; i++) {
        report_lost_values(group, i);
        lost_values_free(&group->arrays[i]);
    }
    if (group->kept)
        group->kept->is_complete = is_complete && !recorder->has_lost_events;
    pthread_mutex_lock(&recorder->lock);
    bool is_last = ++recorder->groups_ended == recorder->sink.group_count;
    pthread_mutex_unlock(&recorder->lock);
    int64_t budget = recorder->order->budget;
    size_t enough = recorder->order->enough_events;
    bool has_enough = (budget && clock_now() - recorder->began > budget) ||
                      (enough && recorder->head->event_count >= enough);
    if (!is_last && has_enough && recorder->early_end == RECORDING_COMPLETE)
        recorder->early_end = RECORDING_OUT_OF_TIME;
    bool has_next = is_last || goes_on(group);
    free(group->arrays);
    free(group->rounds);
    free(group);
    return has_next;
}

/* ---- Launches ---- */

static void write_tables(struct recorder *recorder)
{
    size_t area_size = recorder->execution->plan->recording_size;
    struct wire wire = {0};
    wire_recording_tables(&wire, &recorder->tables);
    size_t events_at = recording_events_at(wire.out.length);
    if (events_at < area_size) {
        memcpy(recorder->head + 1, strbuf_text(&wire.out), wire.out.length);
        recorder->head->tables_size = wire.out.length;
    }
    recorder->events = (void *)(recorder->area + MIN(events_at, area_size));
    recorder->data = recorder->area + area_size;
    strbuf_free(&wire.out);
}

/* Oclgrind tells the groups of a plain line apart. */
static void prepare_races(struct recorder *recorder)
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

static void begin_launch(struct recorder_sink *sink, const struct recording *program,
                         const uint64_t *addresses)
{
    struct recorder *recorder = (struct recorder *)sink;
    struct recording *tables = &recorder->tables;
    *tables = recorder_tables(program, recorder->execution->plan, recorder->launched, addresses);
    tables->detail = recorder->order->detail;
    recorder->global_regions = pool_alloc(&tables->pool, BUFFER_NUMBERS, sizeof(uint32_t));
    recorder->local_regions = pool_alloc(&tables->pool, BUFFER_NUMBERS, sizeof(uint32_t));
    for (uint32_t i = 0; i < tables->region_count; i++) {
        const struct region *region = &tables->regions[i];
        uint32_t *numbered =
            region->space == SPACE_LOCAL ? recorder->local_regions : recorder->global_regions;
        if (region->address && region->space != SPACE_PRIVATE)
            numbered[region->address >> OFFSET_BITS] = i + 1;
    }
    if (sink->is_first_launch)
        write_tables(recorder);
    sink->is_first_launch = false;
    prepare_races(recorder);
    recorder->began = recorder->reported = clock_now();
}

static bool find_item(const struct ndrange *range, const size_t item[3], size_t *group)
{
    struct shape grid = groups_grid(&range->global, &range->local);
    size_t id[3];
    bool is_inside = true;
    for (size_t axis = 0; axis < 3; axis++) {
        is_inside &= item[axis] - range->offset[axis] < range->global.extent[axis];
        id[axis] = (item[axis] - range->offset[axis]) / range->local.extent[axis];
    }
    *group = groups_number(&grid, id);
    return is_inside;
}

static bool choose_groups(struct recorder *recorder)
{
    const struct recorder_order *order = recorder->order;
    const struct ndrange *range = &recorder->launched->range;
    struct shape grid = groups_grid(&range->global, &range->local);
    size_t count = order->leading_groups + order->group_count;
    size_t *groups = pool_alloc(&recorder->execution->scratch, count, sizeof *groups);
    bool is_inside = true;
    for (size_t i = 0; i < count; i++) {
        groups[i] = i < order->leading_groups ? i : order->groups[i - order->leading_groups];
        is_inside &= order->has_item ? find_item(range, order->item, &groups[i])
                                     : groups[i] < shape_count(&grid);
    }
    recorder->sink.groups = groups;
    recorder->sink.group_count = count;
    return is_inside ||
           findings_input_error(
               &recorder->execution->result.findings, "input-group-outside-range", NOWHERE,
               "'%s' has no such %s: this launch has global %s in groups of %s",
               plan_step_name(recorder->launched), order->has_item ? "work-item" : "work-group",
               shape_text(&range->global).text, shape_text(&range->local).text);
}

bool recorder_before_launch(struct execution *execution)
{
    struct recorder *recorder = execution->recorder;
    if (!recorder)
        return true;
    recorder->step = execution->walk.step;
    recorder->launch = execution->walk.launches[recorder->step] - 1;
    recorder->launched = execution->walk.launch;
    recorder->sink.is_parallel = !recorder->order->group_count;
    if (recorder->order->group_count && !choose_groups(recorder))
        return false;
    recorder->groups_begun = recorder->groups_ended = 0;
    recorder->head->end = RECORDING_BROKEN_OFF;
    recorder->sink.is_armed = true;
    return true;
}

void recorder_after_launch(struct execution *execution)
{
    struct recorder *recorder = execution->recorder;
    if (!recorder)
        return;
    recorder->sink.is_armed = false;
    if (recorder->groups_begun == recorder->groups_ended)
        recorder->head->end = recorder->early_end;
    for (size_t i = 0; recorder->races && i < recorder->tables.region_count; i++)
        group_races_free(&recorder->races[i]);
    recorder->races = NULL;
    recording_free(&recorder->tables);
}

void recorder_open(struct execution *execution)
{
    const char *path = getenv("OCLGRIND_PLUGINS");
    void *plugin =
        execution->plan->recording_size && path ? dlopen(path, RTLD_NOW | RTLD_NOLOAD) : NULL;
    void *plugin_sink = plugin ? dlsym(plugin, EXPANDED_TEXT_OF(RECORDER_SINK_SYMBOL)) : NULL;
    if (plugin)
        dlclose(plugin); /* Oclgrind still holds it */
    if (!plugin_sink)
        return;
    struct recorder *recorder = execution->recorder = xcalloc(1, sizeof *recorder);
    char *area = execution->memory + execution->plan->recording_at;
    *recorder = (struct recorder){{.is_first_launch = true,
                                   .begin_launch = begin_launch,
                                   .begin_group = begin_group,
                                   .end_group = end_group,
                                   .goes_on = goes_on,
                                   .event = on_event,
                                   .access = on_access,
                                   .check_operation = on_operation,
                                   .check_image = on_image},
                                  plugin_sink,
                                  execution,
                                  &execution->settings->recorder,
                                  area,
                                  (void *)area,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .early_end = RECORDING_COMPLETE};
    *recorder->plugin_sink = &recorder->sink;
}

void recorder_close(struct execution *execution)
{
    if (execution->recorder)
        *execution->recorder->plugin_sink = NULL;
    free(execution->recorder);
    execution->recorder = NULL;
}
