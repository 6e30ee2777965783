#include "core/debugger/state.h"

#include "core/debugger/timeline_index.h"

#include <string.h>

static bool is_in_scope(const struct region *region, uint32_t function, struct place place)
{
    if (region->space != SPACE_PRIVATE || !*region->name || region->function != function)
        return false;
    return region->is_parameter || !str_equal(region->file, place.file) ||
           (region->first_line <= place.line && place.line <= region->last_line);
}

struct cells state_variables(struct pool *pool, const struct recording *recording,
                             uint32_t function, struct place place)
{
    struct cells variables = {0};
    for (uint32_t i = 0; i < recording->region_count; i++) {
        const struct region *region = &recording->regions[i];
        if (!is_in_scope(region, function, place))
            continue;
        size_t at = 0;
        while (at < variables.count &&
               !str_equal(recording->regions[variables.items[at].region].name, region->name))
            at++;
        if (at == variables.count)
            *POOL_APPEND(pool, variables.items, variables.count) = cell_of_region(recording, i);
        else if (recording->regions[variables.items[at].region].first_line < region->first_line)
            variables.items[at] = cell_of_region(recording, i); /* it hides the outer one */
    }
    return variables;
}

struct cells state_memories(struct pool *pool, const struct timeline *timeline)
{
    const struct recording *recording = timeline->recording;
    struct cells memories = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < recording->region_count; i++) {
            const struct region *region = &recording->regions[i];
            bool belongs = timeline->is_used[i] || region->buffer != RECORDED_NONE ||
                           region->function == recording->kernel;
            if (belongs && *region->name && region->space != SPACE_PRIVATE &&
                (region->space != SPACE_LOCAL) == pass)
                *POOL_APPEND(pool, memories.items, memories.count) = cell_of_region(recording, i);
        }
    }
    return memories;
}

/* Goes through the bytes of a cell that are inside its region, one granule at a time. */
struct walk {
    const struct timeline *timeline;
    uint32_t region;
    size_t item;
    size_t from, to, end; /* offsets in the region */
    uint32_t granule;
};

static struct walk walk_over(const struct timeline *timeline, size_t item, struct cell cell)
{
    struct walk walk = {timeline, cell.region, item};
    if (cell.region == RECORDED_NONE)
        return walk;
    struct cell all = {cell.region, 0, timeline->recording->regions[cell.region].size};
    if (cell_overlaps(cell, all)) {
        walk.to = (size_t)MAX(cell.offset, 0);
        walk.end = MIN((size_t)cell.offset + cell.size, all.size);
    }
    return walk;
}

static bool walk_on(struct walk *walk)
{
    if (walk->to >= walk->end)
        return false;
    size_t mask = ((size_t)1 << walk->timeline->granule_shifts[walk->region]) - 1;
    walk->from = walk->to;
    walk->to = MIN((walk->from | mask) + 1, walk->end);
    walk->granule = index_granule(walk->timeline, walk->region, walk->item, walk->from);
    return true;
}

static size_t last_of(struct list list, size_t count)
{
    return count ? list.entries[count - 1] : NO_EVENT;
}

static size_t count_up_to(const struct timeline *timeline, struct list list, size_t moment)
{
    return list_count_below(list, timeline->event_moments, moment + 1);
}

/* NO_EVENT comes before all events. */
static size_t later_in_simulation(size_t a, size_t b)
{
    return a == NO_EVENT ? b : b == NO_EVENT ? a : MAX(a, b);
}

static size_t later_in_lockstep(const struct timeline *timeline, size_t a, size_t b)
{
    const uint32_t *moments = timeline->event_moments;
    if (a == NO_EVENT || b == NO_EVENT || moments[a] == moments[b])
        return later_in_simulation(a, b);
    return moments[a] > moments[b] ? a : b;
}

static size_t write_before(const struct timeline *timeline, uint32_t granule, size_t before)
{
    struct list writes = lists_get(&timeline->writes, granule);
    return last_of(writes, list_count_below(writes, NULL, before));
}

/* The event at which the work-item entered a function for the call that it is in at the moment: 0
 * for the kernel, and NO_EVENT if it is not in that function. */
static size_t entry_of(const struct timeline *timeline, uint32_t function, size_t item,
                       size_t moment)
{
    if (function == RECORDED_NONE || function == timeline->recording->kernel)
        return 0;
    struct list calls = index_calls(timeline, function, item);
    size_t count = count_up_to(timeline, calls, moment);
    if (count && timeline->events[calls.entries[count - 1]].kind == EVENT_RETURN)
        count = timeline->event_moments[calls.entries[count - 1]] == moment ? count - 1 : 0;
    return last_of(calls, count);
}

static size_t private_write(const struct walk *walk, size_t moment)
{
    const struct timeline *timeline = walk->timeline;
    struct list writes = lists_get(&timeline->writes, walk->granule);
    size_t write = last_of(writes, count_up_to(timeline, writes, moment));
    uint32_t function = timeline->recording->regions[walk->region].function;
    return write != NO_EVENT && write >= entry_of(timeline, function, walk->item, moment)
               ? write
               : NO_EVENT;
}

/* The write whose value a granule shows. A racing read may have seen an older or a newer one than
 * the last in lockstep. */
static size_t shown_write(const struct walk *walk, size_t moment)
{
    const struct timeline *timeline = walk->timeline;
    if (timeline->recording->regions[walk->region].space == SPACE_PRIVATE)
        return private_write(walk, moment);
    struct list writes = lists_get(&timeline->lockstep_writes, walk->granule);
    struct list reads = lists_get(&timeline->lockstep_reads, walk->granule);
    size_t written = count_up_to(timeline, writes, moment);
    size_t read = count_up_to(timeline, reads, moment);
    size_t latest = later_in_lockstep(timeline, last_of(writes, written), last_of(reads, read));
    if (latest == NO_EVENT)
        return NO_EVENT;
    size_t then = timeline->event_moments[latest];
    size_t end = phase_end(timeline, timeline->moments[then].phase) - 1;
    if (then < moment && count_up_to(timeline, writes, end) == written &&
        count_up_to(timeline, reads, end) == read)
        return last_of(lists_get(&timeline->writes, walk->granule), written);
    return write_before(timeline, walk->granule, latest + 1);
}

/* A read of a granule of global memory before the group wrote it; or NO_EVENT. It is surer than the
 * launch's input, since other groups may have run first. */
static size_t first_read(const struct walk *walk, size_t moment)
{
    const struct timeline *timeline = walk->timeline;
    struct list reads = lists_get(&timeline->lockstep_reads, walk->granule);
    if (!reads.count || timeline->recording->regions[walk->region].space == SPACE_LOCAL)
        return NO_EVENT;
    size_t read = reads.entries[MAX(count_up_to(timeline, reads, moment), 1) - 1];
    return write_before(timeline, walk->granule, read) == NO_EVENT ? read : NO_EVENT;
}

static size_t shown_access(const struct walk *walk, size_t moment)
{
    size_t write = shown_write(walk, moment);
    return write == NO_EVENT ? first_read(walk, moment) : write;
}

/* `choose` gives the access whose value a granule has, for a moment or an event. */
static struct cell_value gather(struct pool *pool, const struct timeline *timeline, size_t item,
                                struct cell cell, size_t (*choose)(const struct walk *, size_t),
                                size_t when)
{
    if (!cell_is_inside(timeline->recording, cell))
        return (struct cell_value){cell, NULL, NULL};
    const unsigned char *initial = timeline->recording->regions[cell.region].initial;
    unsigned char *bytes = pool_alloc(pool, 2, cell.size);
    bool *is_set = (bool *)(bytes + cell.size);
    for (struct walk walk = walk_over(timeline, item, cell); walk_on(&walk);) {
        size_t access = choose(&walk, when);
        const struct event *event = access == NO_EVENT ? NULL : &timeline->events[access];
        const unsigned char *source = event ? event_value(timeline->recording, event) : initial;
        if (!source)
            continue;
        size_t at = walk.from - (size_t)cell.offset, length = walk.to - walk.from;
        memcpy(bytes + at, source + (walk.from - (event ? (size_t)event->offset : 0)), length);
        memset(is_set + at, true, length);
    }
    return (struct cell_value){cell, bytes, is_set};
}

struct cell_value state_value(struct pool *pool, const struct timeline *timeline, size_t moment,
                              size_t item, struct cell cell)
{
    return gather(pool, timeline, item, cell, shown_access, moment);
}

static size_t write_up_to(const struct walk *walk, size_t event)
{
    return state_write_before(walk->timeline, event + 1, walk->item,
                              (struct cell){walk->region, (int64_t)walk->from, 1});
}

struct cell_value state_value_after(struct pool *pool, const struct timeline *timeline,
                                    size_t event, struct cell cell)
{
    return gather(pool, timeline, timeline->events[event].item, cell, write_up_to, event);
}

const char *state_text(struct pool *pool, const struct timeline *timeline, size_t moment,
                       size_t item, struct cell cell)
{
    struct cell start = {cell.region, cell.offset, MIN(cell.size, CELL_TEXT_BYTES)};
    struct cell_value value = state_value(pool, timeline, moment, item, start);
    value.cell = cell;
    return cell_text(pool, timeline->recording, value);
}

size_t state_writer(const struct timeline *timeline, size_t moment, size_t item, struct cell cell)
{
    size_t write = NO_EVENT;
    for (struct walk walk = walk_over(timeline, item, cell); walk_on(&walk);)
        write = later_in_simulation(write, shown_write(&walk, moment));
    return write;
}

size_t state_write_before(const struct timeline *timeline, size_t before, size_t item,
                          struct cell cell)
{
    size_t write = NO_EVENT;
    for (struct walk walk = walk_over(timeline, item, cell); walk_on(&walk);)
        write = later_in_simulation(write, write_before(timeline, walk.granule, before));
    if (write == NO_EVENT || before == NO_EVENT)
        return write;
    const struct region *region = &timeline->recording->regions[cell.region];
    if (region->space != SPACE_PRIVATE || region->function == RECORDED_NONE)
        return write;
    struct list calls = index_calls(timeline, region->function, item);
    bool is_of_earlier_call =
        list_count_below(calls, NULL, before) != list_count_below(calls, NULL, write);
    return is_of_earlier_call ? NO_EVENT : write;
}

static void add_accesses(const struct timeline *timeline, struct list list, size_t moment,
                         struct cell_accesses *accesses)
{
    size_t count = count_up_to(timeline, list, moment);
    size_t now = count - list_count_below(list, timeline->event_moments, moment);
    accesses->count_now = MAX(accesses->count_now, now);
    accesses->event = later_in_lockstep(timeline, accesses->event, last_of(list, count));
    if (accesses->event != NO_EVENT) {
        accesses->item = timeline->events[accesses->event].item;
        accesses->moment = timeline->event_moments[accesses->event];
    }
}

struct cell_use state_use(const struct timeline *timeline, size_t moment, size_t item,
                          struct cell cell)
{
    struct cell_accesses none = {NO_EVENT, ANY_ITEM, NO_MOMENT, 0};
    struct cell_use use = {none, none, NO_EVENT};
    for (struct walk walk = walk_over(timeline, item, cell); walk_on(&walk);) {
        if (timeline->recording->regions[cell.region].space != SPACE_PRIVATE) {
            add_accesses(timeline, lists_get(&timeline->lockstep_reads, walk.granule), moment,
                         &use.reads);
            add_accesses(timeline, lists_get(&timeline->lockstep_writes, walk.granule), moment,
                         &use.writes);
        } else if (private_write(&walk, moment) != NO_EVENT) {
            add_accesses(timeline, lists_get(&timeline->writes, walk.granule), moment, &use.writes);
        }
    }
    const struct cell_accesses *both[] = {&use.reads, &use.writes};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        if (state_races_with(timeline, both[i]->event) != NO_EVENT &&
            timeline->moments[both[i]->moment].phase == timeline->moments[moment].phase)
            use.racing = later_in_lockstep(timeline, use.racing, both[i]->event);
    }
    return use;
}

size_t state_races_with(const struct timeline *timeline, size_t event)
{
    return timeline->rivals && event != NO_EVENT && timeline->rivals[event]
               ? timeline->rivals[event] - 1
               : NO_EVENT;
}

bool state_race_is_harmless(const struct timeline *timeline, size_t event)
{
    size_t rival = state_races_with(timeline, event);
    if (rival == NO_EVENT)
        return false;
    const struct event *a = &timeline->events[event], *b = &timeline->events[rival];
    const void *first = event_value(timeline->recording, a);
    const void *second = event_value(timeline->recording, b);
    return a->kind == EVENT_WRITE && b->kind == EVENT_WRITE && a->offset == b->offset &&
           a->size == b->size && first && second && !memcmp(first, second, a->size);
}

bool state_reads_unset(const struct timeline *timeline, size_t event)
{
    const struct event *read = &timeline->events[event];
    if (read->kind != EVENT_READ || (read->flags & EVENT_IS_OUTSIDE))
        return false;
    const struct region *region = &timeline->recording->regions[read->region];
    return (region->space == SPACE_PRIVATE || region->space == SPACE_LOCAL) && !region->initial &&
           state_write_before(timeline, event, read->item, cell_of_event(read)) == NO_EVENT;
}

const char *state_access_text(struct pool *pool, const struct timeline *timeline, size_t event)
{
    const struct recording *recording = timeline->recording;
    const struct event *access = &timeline->events[event];
    const char *name = cell_name(pool, recording, cell_of_event(access));
    const char *value = cell_text(pool, recording, cell_value_of_event(recording, access));
    bool is_read = access->kind == EVENT_READ;
    const char *what = pool_format(pool, "%s %s %s", value, is_read ? "from" : "to", name);
    if (access->flags & EVENT_IS_OUTSIDE)
        what = pool_format(pool, "%s, which is out of bounds,", name);
    else if (state_reads_unset(timeline, event))
        what = pool_format(pool, "%s, which is not set yet,", name);
    return pool_format(
        pool, "work-item %s %s %s on line %u", timeline_item_text(timeline, access->item).text,
        is_read ? "reads" : "writes", what, timeline_event_place(timeline, event).line);
}
