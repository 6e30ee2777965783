/* Lists the accesses of each piece of memory, and finds those that race. */
#include "core/debugger/timeline_index.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_SHIFT = 6, FIRST_BUCKETS = 1024 };
/* A timeline ends here, so that the index cannot take much more memory than the recording. */
#define MOST_ENTRIES ((size_t)1 << 23)

static bool is_private(const struct timeline *timeline, uint32_t region)
{
    const struct recording *recording = timeline->recording;
    return region >= recording->region_count || recording->regions[region].space == SPACE_PRIVATE;
}

static bool is_listed(const struct timeline *timeline, const struct event *event)
{
    return is_access(event) && !(event->flags & EVENT_IS_OUTSIDE) &&
           (event->kind == EVENT_WRITE || !is_private(timeline, event->region));
}

struct granule_run {
    struct granule first;
    size_t count;
};

static struct granule_run granules_of(const struct timeline *timeline, const struct event *event)
{
    if (event->kind == EVENT_CALL || event->kind == EVENT_RETURN) {
        const struct site *site = &timeline->recording->sites[event->site];
        uint32_t function = event->kind == EVENT_CALL ? site->callee : site->function;
        return (struct granule_run){
            {(uint32_t)timeline->recording->region_count + function, event->item, 0}, 1};
    }
    if (!is_listed(timeline, event))
        return (struct granule_run){0};
    unsigned shift = timeline->granule_shifts[event->region];
    return (struct granule_run){{event->region,
                                 is_private(timeline, event->region) ? event->item : 0,
                                 (uint64_t)event->offset >> shift},
                                event->size >> shift};
}

void index_measure_granules(struct timeline *timeline)
{
    size_t regions = timeline->recording->region_count;
    timeline->granule_shifts = pool_alloc(&timeline->pool, regions, 1);
    timeline->is_used = pool_alloc(&timeline->pool, regions, sizeof(bool));
    memset(timeline->granule_shifts, LARGEST_SHIFT, regions);
    for (size_t i = 0; i < timeline->event_count; i++) {
        const struct event *event = &timeline->events[i];
        if (is_access(event) && event->region != RECORDED_NONE)
            timeline->is_used[event->region] = true;
        if (!is_listed(timeline, event))
            continue;
        uint8_t *shift = &timeline->granule_shifts[event->region];
        *shift = (uint8_t)__builtin_ctzll((uint64_t)event->offset | event->size | 1U << *shift);
    }
    for (size_t i = 0, entries = 0; i < timeline->event_count; i++) {
        entries += granules_of(timeline, &timeline->events[i]).count;
        if (entries > MOST_ENTRIES)
            timeline->event_count = i;
    }
}

/* The bucket that holds it, or the empty one where it belongs. */
static uint32_t *find_bucket(const struct timeline *timeline, struct granule granule)
{
    uint64_t hash =
        granule.number + ((uint64_t)granule.item << 28) + ((uint64_t)granule.region << 44);
    hash *= UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = (size_t)(hash >> 32);; at++) {
        uint32_t *bucket = &timeline->buckets[at & (timeline->bucket_count - 1)];
        if (!*bucket || !memcmp(&timeline->granules[*bucket - 1], &granule, sizeof granule))
            return bucket;
    }
}

static uint32_t granule_number(const struct timeline *timeline, struct granule granule)
{
    uint32_t bucket = *find_bucket(timeline, granule);
    return bucket ? bucket - 1 : RECORDED_NONE;
}

static void grow_buckets(struct timeline *timeline)
{
    free(timeline->buckets);
    timeline->bucket_count = MAX(2 * timeline->bucket_count, FIRST_BUCKETS);
    timeline->buckets = xcalloc(timeline->bucket_count, sizeof *timeline->buckets);
    for (uint32_t i = 0; i < timeline->granule_count; i++)
        *find_bucket(timeline, timeline->granules[i]) = i + 1;
}

void index_name_granules(struct timeline *timeline)
{
    grow_buckets(timeline);
    for (size_t i = 0; i < timeline->event_count; i++) {
        struct granule_run run = granules_of(timeline, &timeline->events[i]);
        for (; run.count; run.count--, run.first.number++) {
            uint32_t *bucket = find_bucket(timeline, run.first);
            if (*bucket)
                continue;
            *POOL_APPEND(&timeline->pool, timeline->granules, timeline->granule_count) = run.first;
            *bucket = (uint32_t)timeline->granule_count;
            if (2 * timeline->granule_count > timeline->bucket_count)
                grow_buckets(timeline);
        }
    }
}

/* The list by moment that an event belongs in; or NULL. */
static struct lists *lockstep_lists(struct timeline *timeline, const struct event *event)
{
    if (!is_listed(timeline, event) || is_private(timeline, event->region))
        return NULL;
    return event->kind == EVENT_READ ? &timeline->lockstep_reads : &timeline->lockstep_writes;
}

/* Counts the event, or adds it once the lists are allocated. */
static void enter(struct timeline *timeline, struct lists *lists, size_t event)
{
    if (!lists)
        return;
    struct granule_run run = granules_of(timeline, &timeline->events[event]);
    for (; run.count; run.count--, run.first.number++) {
        if (lists->entries)
            lists_add(lists, granule_number(timeline, run.first), event);
        else
            lists_count(lists, granule_number(timeline, run.first));
    }
}

static void enter_all(struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->event_count; i++)
        enter(timeline, timeline->events[i].kind == EVENT_READ ? NULL : &timeline->writes, i);
    for (size_t i = 0; i < timeline->visit_count; i++) {
        for (size_t event = timeline->visits[i].first; event < timeline->visits[i].end; event++)
            enter(timeline, lockstep_lists(timeline, &timeline->events[event]), event);
    }
}

void index_list_accesses(struct timeline *timeline)
{
    struct lists *all[] = {&timeline->writes, &timeline->lockstep_writes,
                           &timeline->lockstep_reads};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        *all[i] = lists_begin(&timeline->pool, timeline->granule_count);
    enter_all(timeline);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        lists_allocate(&timeline->pool, all[i], timeline->granule_count);
    enter_all(timeline);
}

uint32_t index_granule(const struct timeline *timeline, uint32_t region, size_t item, size_t offset)
{
    return granule_number(
        timeline, (struct granule){region, is_private(timeline, region) ? (uint32_t)item : 0,
                                   offset >> timeline->granule_shifts[region]});
}

struct list index_calls(const struct timeline *timeline, uint32_t function, size_t item)
{
    struct granule calls = {(uint32_t)timeline->recording->region_count + function, (uint32_t)item};
    return lists_get(&timeline->writes, granule_number(timeline, calls));
}

/* Accesses by two different work-items. Any work-item differs from one of them. */
struct witnesses {
    uint32_t events[2];
    size_t count;
};

/* Sorts them into those that are not atomic, and those that are. */
static void find_witnesses(const struct event *events, struct list list, struct witnesses out[2])
{
    for (size_t i = 0; i < list.count; i++) {
        const struct event *event = &events[list.entries[i]];
        struct witnesses *kind = &out[(event->flags & EVENT_IS_ATOMIC) != 0];
        if (!(event->flags & EVENT_IS_COPY) && kind->count < 2 &&
            (!kind->count || events[kind->events[0]].item != event->item))
            kind->events[kind->count++] = list.entries[i];
    }
}

/* Gives each access that has no rival yet one of the witnesses. */
static void pair_up(struct timeline *timeline, struct list list, const struct witnesses others[2])
{
    for (size_t i = 0; i < list.count; i++) {
        uint32_t own = list.entries[i];
        const struct event *event = &timeline->events[own];
        size_t kinds = event->flags & EVENT_IS_COPY ? 0 : event->flags & EVENT_IS_ATOMIC ? 1 : 2;
        for (size_t kind = 0; kind < kinds; kind++) {
            for (size_t k = 0; k < others[kind].count; k++) {
                if (timeline->events[others[kind].events[k]].item == event->item)
                    continue;
                if (!timeline->rivals)
                    timeline->rivals =
                        pool_alloc(&timeline->pool, timeline->event_count, sizeof(uint32_t));
                if (!timeline->rivals[own])
                    timeline->rivals[own] = others[kind].events[k] + 1;
            }
        }
    }
}

/* Takes those of the list's first entries that lie before a moment. */
static struct list take_before(const struct timeline *timeline, struct list *list, size_t moment)
{
    struct list taken = {list->entries, 0};
    while (taken.count < list->count &&
           timeline->event_moments[taken.entries[taken.count]] < moment)
        taken.count++;
    *list = (struct list){list->entries + taken.count, list->count - taken.count};
    return taken;
}

/* For each phase, the moments around it that no barrier with that fence divides. */
struct stretch {
    uint32_t first, end;
};

static struct stretch *find_stretches(struct pool *pool, const struct timeline *timeline,
                                      unsigned fence)
{
    struct stretch *stretches = pool_alloc(pool, timeline->phase_count, sizeof *stretches);
    for (size_t first = 0, last = 0; last < timeline->phase_count; last++) {
        if (!(timeline->phases[last].fences & fence) && last + 1 < timeline->phase_count)
            continue;
        struct stretch stretch = {timeline->phases[first].first_moment, phase_end(timeline, last)};
        while (first <= last)
            stretches[first++] = stretch;
    }
    return stretches;
}

void index_find_races(struct timeline *timeline)
{
    struct pool scratch = {0};
    const struct stretch *local = find_stretches(&scratch, timeline, FENCE_LOCAL);
    const struct stretch *global = find_stretches(&scratch, timeline, FENCE_GLOBAL);
    for (size_t i = 0; i < timeline->granule_count; i++) {
        struct list all_writes = lists_get(&timeline->lockstep_writes, i);
        struct list all_reads = lists_get(&timeline->lockstep_reads, i);
        while (all_writes.count) {
            enum space space = timeline->recording->regions[timeline->granules[i].region].space;
            size_t phase = timeline->moments[timeline->event_moments[all_writes.entries[0]]].phase;
            struct stretch stretch = (space == SPACE_LOCAL ? local : global)[phase];
            take_before(timeline, &all_reads, stretch.first);
            struct list writes = take_before(timeline, &all_writes, stretch.end);
            struct list reads = take_before(timeline, &all_reads, stretch.end);
            struct witnesses writers[2] = {0}, readers[2] = {0};
            find_witnesses(timeline->events, writes, writers);
            find_witnesses(timeline->events, reads, readers);
            pair_up(timeline, reads, writers);
            pair_up(timeline, writes, readers);
            pair_up(timeline, writes, writers);
        }
    }
    pool_free(&scratch);
}
