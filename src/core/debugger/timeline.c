#include "core/debugger/timeline.h"

#include "base/strbuf.h"
#include "core/debugger/timeline_index.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_RUNS = 4 };

struct timeline *timeline_begin(const struct recording *recording)
{
    struct timeline *timeline = xcalloc(1, sizeof *timeline);
    *timeline = (struct timeline){.recording = recording,
                                  .events = recording->events,
                                  .event_count = recording->groups[0].event_count,
                                  .item_count = recorded_group_items(&recording->groups[0])};
    timeline->has_ended = pool_alloc(&timeline->pool, timeline->item_count, sizeof(bool));
    return timeline;
}

bool timeline_continue(struct timeline *timeline)
{
    static void (*const stages[])(struct timeline *) = {index_measure_granules, index_sort_events,
                                                        index_merge_items,      index_name_granules,
                                                        index_list_accesses,    index_find_races};
    if (timeline->stage < COUNT_OF(stages))
        stages[timeline->stage++](timeline);
    return timeline->stage == COUNT_OF(stages);
}

struct timeline *timeline_build(const struct recording *recording)
{
    struct timeline *timeline = timeline_begin(recording);
    while (!timeline_continue(timeline))
        continue;
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (!timeline)
        return;
    free(timeline->buckets);
    pool_free(&timeline->pool);
    free(timeline);
}

const struct recording *timeline_recording(const struct timeline *timeline)
{
    return timeline->recording;
}

size_t timeline_event_count(const struct timeline *timeline)
{
    return timeline->event_count;
}

size_t timeline_moment_count(const struct timeline *timeline)
{
    return timeline->moment_count;
}

size_t timeline_item_count(const struct timeline *timeline)
{
    return timeline->item_count;
}

bool timeline_is_cut(const struct timeline *timeline)
{
    const struct recorded_group *group = &timeline->recording->groups[0];
    return !group->is_complete || timeline->event_count < group->event_count;
}

void timeline_item_id(const struct timeline *timeline, size_t item, size_t id[3])
{
    recording_global_id(timeline->recording, &timeline->recording->groups[0], item, id);
}

struct label timeline_item_text(const struct timeline *timeline, size_t item)
{
    size_t id[3];
    unsigned rank = timeline->recording->range.global.rank;
    timeline_item_id(timeline, item, id);
    if (rank < 2)
        return label_format("%zu", id[0]);
    return rank == 2 ? label_format("(%zu, %zu)", id[0], id[1])
                     : label_format("(%zu, %zu, %zu)", id[0], id[1], id[2]);
}

size_t timeline_find_item(const struct timeline *timeline, const size_t id[3])
{
    const size_t *size = timeline->recording->groups[0].size;
    size_t first[3], item = 0;
    timeline_item_id(timeline, 0, first);
    for (size_t axis = 3; axis-- > 0;) {
        if (id[axis] < first[axis] || id[axis] - first[axis] >= size[axis])
            return ANY_ITEM;
        item = item * size[axis] + id[axis] - first[axis];
    }
    return item;
}

static struct place site_place(const struct recording *recording, uint32_t number)
{
    const struct site *site = &recording->sites[number];
    const struct recorded_function *function = &recording->functions[site->function];
    return site->line && site->file ? (struct place){site->file, site->line}
                                    : (struct place){function->file, function->line};
}

static const struct event *first_event(const struct timeline *timeline, size_t moment)
{
    return &timeline->events[timeline->visits[timeline->moments[moment].first_visit].first];
}

static enum moment_kind kind_of(const struct timeline *timeline, size_t moment)
{
    const struct event *first = first_event(timeline, moment);
    if (first->kind == EVENT_LINE)
        return MOMENT_LINE;
    if (first->flags & EVENT_IS_COPY)
        return MOMENT_COPY;
    return timeline->moments[moment].is_entry && first->kind != EVENT_RESULT ? MOMENT_ENTRY
                                                                             : MOMENT_RESUME;
}

struct moment timeline_moment(const struct timeline *timeline, size_t moment)
{
    const struct moment_row *row = &timeline->moments[moment];
    uint32_t site = first_event(timeline, moment)->site;
    return (struct moment){kind_of(timeline, moment),
                           site_place(timeline->recording, site),
                           timeline->recording->sites[site].function,
                           row->depth,
                           row->phase,
                           visits_end(timeline, moment) - row->first_visit,
                           row->has_barrier};
}

struct enclosings timeline_enclosings(struct pool *pool, const struct timeline *timeline,
                                      size_t moment)
{
    struct enclosings all = {0};
    for (uint32_t at = timeline->moments[moment].path; at != RECORDED_NONE;
         at = timeline->paths[at].parent) {
        const struct path_node *node = &timeline->paths[at];
        const struct site *site = &timeline->recording->sites[node->site];
        *POOL_APPEND(pool, all.items, all.count) = (struct enclosing){
            site->kind == EVENT_ROUND, site_place(timeline->recording, node->site), site->function,
            node->round};
    }
    return all;
}

static const struct visit *find_visit(const struct timeline *timeline, size_t moment, size_t item)
{
    size_t low = timeline->moments[moment].first_visit, high = visits_end(timeline, moment);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        size_t whose = timeline->events[timeline->visits[middle].first].item;
        if (whose == item)
            return &timeline->visits[middle];
        if (whose < item)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

size_t timeline_last_active(const struct timeline *timeline, size_t moment, size_t item)
{
    struct list own = lists_get(&timeline->item_moments, item);
    size_t count = list_count_below(own, NULL, moment + 1);
    return count ? own.entries[count - 1] : NO_MOMENT;
}

/* What it does once its visits up to that moment are over. */
static enum item_state state_after(const struct timeline *timeline, size_t moment, size_t item)
{
    struct list own = lists_get(&timeline->item_moments, item);
    size_t count = list_count_below(own, NULL, moment + 1);
    size_t last = count ? own.entries[count - 1] : NO_MOMENT;
    if (count && timeline->moments[last].phase == timeline->moments[moment].phase &&
        find_visit(timeline, last, item)->barrier)
        return ITEM_WAITING;
    if (count < own.count)
        return ITEM_IDLE;
    return timeline->has_ended[item] ? ITEM_FINISHED : ITEM_NOT_RECORDED;
}

enum item_state timeline_item_state(const struct timeline *timeline, size_t moment, size_t item)
{
    return timeline_last_active(timeline, moment, item) == moment
               ? ITEM_ACTIVE
               : state_after(timeline, moment, item);
}

size_t timeline_first_active(const struct timeline *timeline, size_t moment)
{
    return first_event(timeline, moment)->item;
}

size_t timeline_active_item(const struct timeline *timeline, size_t moment, size_t number)
{
    size_t visit = timeline->moments[moment].first_visit + number;
    return timeline->events[timeline->visits[visit].first].item;
}

struct event_range timeline_events(const struct timeline *timeline, size_t moment, size_t item)
{
    const struct visit *visit = find_visit(timeline, moment, item);
    return visit ? (struct event_range){visit->first, visit->end} : (struct event_range){0, 0};
}

size_t timeline_moment_of(const struct timeline *timeline, size_t event)
{
    return timeline->event_moments[event];
}

struct place timeline_event_place(const struct timeline *timeline, size_t event)
{
    const struct recording *recording = timeline->recording;
    uint32_t site = timeline->events[event].site;
    return site_place(recording, recording->sites[site].line
                                     ? site
                                     : first_event(timeline, timeline->event_moments[event])->site);
}

static bool ends_step(const struct timeline *timeline, size_t from, size_t moment,
                      enum stepping stepping)
{
    const struct moment_row *row = &timeline->moments[moment];
    size_t depth = timeline->moments[from].depth;
    if (stepping == STEP_INTO || row->depth < depth)
        return true;
    return stepping == STEP_OVER && row->depth == depth &&
           (row->has_barrier || kind_of(timeline, moment) != MOMENT_RESUME);
}

static size_t step_to_barrier(const struct timeline *timeline, size_t from,
                              enum direction direction)
{
    size_t phase = timeline->moments[from].phase;
    if (direction == BACKWARDS)
        return phase ? timeline->phases[phase].first_moment - 1 : 0;
    bool is_there = from + 1 == phase_end(timeline, phase) && phase + 1 < timeline->phase_count;
    return phase_end(timeline, phase + is_there) - 1;
}

size_t timeline_step(const struct timeline *timeline, size_t from, enum stepping stepping,
                     enum direction direction, size_t item)
{
    if (stepping == STEP_END)
        return direction == FORWARDS ? timeline->moment_count - 1 : 0;
    if (stepping == STEP_BARRIER)
        return step_to_barrier(timeline, from, direction);
    bool is_all = item == ANY_ITEM;
    struct list own = is_all ? (struct list){NULL, timeline->moment_count}
                             : lists_get(&timeline->item_moments, item);
    size_t edge = from + (direction == FORWARDS), reached = from;
    size_t at = is_all ? edge : list_count_below(own, NULL, edge);
    while (direction == FORWARDS ? at < own.count : at > 0) {
        size_t index = direction == FORWARDS ? at++ : --at;
        reached = is_all ? index : own.entries[index];
        if (ends_step(timeline, from, reached, stepping))
            break;
    }
    return reached;
}

bool timeline_diverges(const struct timeline *timeline)
{
    bool diverges = false;
    for (size_t i = 0; i < timeline_phase_count(timeline); i++)
        diverges |= timeline_phase(timeline, i).is_divergent;
    return diverges;
}

size_t timeline_phase_count(const struct timeline *timeline)
{
    return timeline->phase_count;
}

struct barrier_phase timeline_phase(const struct timeline *timeline, size_t phase)
{
    return (struct barrier_phase){timeline->phases[phase].first_moment,
                                  phase_end(timeline, phase) - 1,
                                  timeline->phases[phase].is_divergent};
}

struct waiting_parties timeline_waiting(struct pool *pool, const struct timeline *timeline,
                                        size_t phase)
{
    struct waiting_parties parties = {0};
    uint32_t *barriers = pool_alloc(pool, timeline->item_count, sizeof *barriers);
    size_t end = phase_end(timeline, phase) - 1;
    for (size_t item = 0; item < timeline->item_count; item++) {
        enum item_state state = state_after(timeline, end, item);
        size_t moment =
            state == ITEM_WAITING ? timeline_last_active(timeline, end, item) : NO_MOMENT;
        const struct visit *visit = moment == NO_MOMENT ? NULL : find_visit(timeline, moment, item);
        uint32_t barrier = visit ? visit->barrier : 0;
        size_t i = 0;
        while (i < parties.count && (parties.items[i].state != state || barriers[i] != barrier))
            i++;
        if (i == parties.count)
            *POOL_APPEND(pool, parties.items, parties.count) = (struct waiting_party){
                state, visit ? timeline_event_place(timeline, visit->end - 1) : NOWHERE, moment};
        barriers[i] = barrier;
        *POOL_APPEND(pool, parties.items[i].items, parties.items[i].item_count) = item;
    }
    return parties;
}

static const char *items_text(struct pool *pool, const struct timeline *timeline,
                              const size_t *items, size_t count)
{
    struct strings runs = {0};
    size_t first = 0;
    for (size_t last = 0; first < count && runs.count < MOST_LISTED_RUNS; first = ++last) {
        while (last + 1 < count && items[last + 1] == items[last] + 1)
            last++;
        struct label from = timeline_item_text(timeline, items[first]);
        strings_add(pool, &runs,
                    last == first ? pool_text(pool, from.text)
                                  : pool_format(pool, "%s to %s", from.text,
                                                timeline_item_text(timeline, items[last]).text));
    }
    if (first < count)
        strings_add(pool, &runs, pool_format(pool, "%zu more", count - first));
    if (runs.count < 2)
        return strings_join(pool, &runs, "");
    const char *final = runs.items[--runs.count];
    return pool_format(pool, "%s and %s", strings_join(pool, &runs, ", "), final);
}

const char *timeline_party_text(struct pool *pool, const struct timeline *timeline,
                                const struct waiting_party *party)
{
    bool is_one = party->item_count == 1;
    struct strbuf text = {0};
    strbuf_format(&text, "work-item%s %s ", plural(party->item_count),
                  items_text(pool, timeline, party->items, party->item_count));
    if (party->state == ITEM_FINISHED) {
        strbuf_add(&text, is_one ? "has finished" : "have finished");
    } else if (party->state != ITEM_WAITING) {
        strbuf_add(&text, is_one ? "was not recorded this far" : "were not recorded this far");
    } else {
        strbuf_format(&text, "%s at the barrier on line %u", is_one ? "waits" : "wait",
                      party->place.line);
        struct enclosings around = timeline_enclosings(pool, timeline, party->moment);
        if (around.count && around.items[0].is_loop)
            strbuf_format(&text, ", in round %zu", around.items[0].round + 1);
        else if (around.count)
            strbuf_format(&text, ", called from line %u", around.items[0].place.line);
    }
    return strbuf_finish(&text, pool);
}
