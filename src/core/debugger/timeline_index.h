/* What a timeline is made of. Only this folder reads it. */
#ifndef CLEXPLORE_DEBUGGER_TIMELINE_INDEX_H
#define CLEXPLORE_DEBUGGER_TIMELINE_INDEX_H

#include "core/recording/events.h"

/* The events of one work-item at one moment. */
struct visit {
    uint32_t first, end;
    uint32_t barrier; /* a hash of the barrier and its path, if it ends at one; or else 0 */
};

/* A call, or a round of a loop. */
struct path_node {
    uint32_t parent; /* or RECORDED_NONE */
    uint32_t site, round;
};

struct moment_row {
    uint32_t first_visit; /* its visits are in the order of their work-items */
    uint32_t path;        /* or RECORDED_NONE */
    uint32_t phase, depth;
    bool is_entry, has_barrier;
};

enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2 };

struct phase_row {
    uint32_t first_moment;
    unsigned fences; /* of the barrier at its end */
    bool is_divergent;
};

/* Numbered lists of events or moments, one after another. */
struct lists {
    uint32_t *starts; /* one more than there are lists */
    uint32_t *entries;
};

struct list {
    const uint32_t *entries;
    size_t count;
};

/* A piece of a region that every access covers wholly or not at all. Beyond the regions, each
 * function has one, whose "writes" are its calls and returns. */
struct granule {
    uint32_t region;
    uint32_t item; /* 0 in shared memory */
    uint64_t number;
};

struct timeline {
    struct pool pool;
    const struct recording *recording;
    const struct event *events;
    size_t event_count, item_count;
    size_t stage; /* of building */

    struct lists item_events; /* only while building */
    struct lists site_events; /* each sorted by work-item, and then by event */
    struct lists item_moments;
    bool *has_ended; /* for each work-item */
    uint32_t *event_moments;
    struct visit *visits;
    struct moment_row *moments;
    struct path_node *paths;
    struct phase_row *phases;
    size_t visit_count, moment_count, path_count, phase_count;

    uint8_t *granule_shifts; /* for each region */
    bool *is_used;           /* likewise */
    struct granule *granules;
    size_t granule_count;
    uint32_t *buckets; /* a hash table of 1 more than each granule's number */
    size_t bucket_count;
    struct lists writes;                          /* of each granule, in the simulator's order */
    struct lists lockstep_writes, lockstep_reads; /* of each shared one, by moment */
    uint32_t *rivals; /* 1 more than the event that each races with; NULL if none does */
};

static inline struct list lists_get(const struct lists *lists, size_t number)
{
    if (number == RECORDED_NONE)
        return (struct list){lists->entries, 0};
    return (struct list){lists->entries + lists->starts[number],
                         lists->starts[number + 1] - lists->starts[number]};
}

static inline uint32_t visits_end(const struct timeline *timeline, size_t moment)
{
    return moment + 1 < timeline->moment_count ? timeline->moments[moment + 1].first_visit
                                               : (uint32_t)timeline->visit_count;
}

static inline uint32_t phase_end(const struct timeline *timeline, size_t phase)
{
    return phase + 1 < timeline->phase_count ? timeline->phases[phase + 1].first_moment
                                             : (uint32_t)timeline->moment_count;
}

static inline bool is_access(const struct event *event)
{
    return event->kind == EVENT_READ || event->kind == EVENT_WRITE;
}

/* Lists are made in two passes: lists_count for each entry, lists_allocate, then lists_add. */
struct lists lists_begin(struct pool *pool, size_t count);
void lists_allocate(struct pool *pool, struct lists *lists, size_t count);

static inline void lists_count(struct lists *lists, size_t number)
{
    lists->starts[number + 2]++;
}

static inline void lists_add(struct lists *lists, size_t number, size_t entry)
{
    lists->entries[lists->starts[number + 1]++] = (uint32_t)entry;
}

/* How many entries are below `limit`; with `keys`, how many have a key below it. */
size_t list_count_below(struct list list, const uint32_t *keys, size_t limit);

/* The stages of building, in their order. */
void index_measure_granules(struct timeline *timeline);
void index_sort_events(struct timeline *timeline);
void index_merge_items(struct timeline *timeline);
void index_name_granules(struct timeline *timeline);
void index_list_accesses(struct timeline *timeline);
void index_find_races(struct timeline *timeline);

/* The number of the granule with that byte; RECORDED_NONE if it has no access. */
uint32_t index_granule(const struct timeline *timeline, uint32_t region, size_t item,
                       size_t offset);
struct list index_calls(const struct timeline *timeline, uint32_t function, size_t item);
/* The work-item's latest event at a site before another event; or SIZE_MAX. */
size_t index_latest(const struct timeline *timeline, uint32_t site, size_t item, size_t before);

#endif
