#include "core/debugger/locate.h"

struct debug_spot spot_at_moment(size_t moment, size_t item)
{
    return (struct debug_spot){moment, item, NO_EVENT, NO_EVENT, {RECORDED_NONE}};
}

struct debug_spot spot_at_event(const struct timeline *timeline, size_t event)
{
    const struct event *found = &timeline_recording(timeline)->events[event];
    struct debug_spot spot = spot_at_moment(timeline_moment_of(timeline, event), found->item);
    spot.event = event;
    if (found->kind == EVENT_READ || found->kind == EVENT_WRITE) {
        spot.cell = cell_of_event(found);
        spot.other_event = state_races_with(timeline, event);
    }
    return spot;
}

static bool is_same_line(struct place a, struct place b)
{
    return a.line == b.line && (!a.file || !b.file || str_equal(a.file, b.file));
}

static bool is_of_kind(const struct timeline *timeline, size_t number, enum finding_kind kind)
{
    const struct event *event = &timeline_recording(timeline)->events[number];
    if (kind == FINDING_OUT_OF_BOUNDS || kind == FINDING_CRASH)
        return event->flags & EVENT_IS_OUTSIDE;
    if (kind == FINDING_RACE)
        return state_races_with(timeline, number) != NO_EVENT;
    if (kind == FINDING_UNINITIALIZED)
        return state_reads_unset(timeline, number);
    return event->kind == EVENT_UNDEFINED && kind == FINDING_UNDEFINED;
}

/* How well an event of the right kind fits. */
static unsigned score(const struct timeline *timeline, size_t number, const struct finding *finding,
                      size_t item)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct event *event = &recording->events[number];
    const struct place *place = &finding->place;
    size_t rival = state_races_with(timeline, number);
    bool has_buffer = place->buffer && event->region != RECORDED_NONE &&
                      str_equal(recording->regions[event->region].name, place->buffer);
    bool has_line =
        is_same_line(timeline_event_place(timeline, number), *place) ||
        (rival != NO_EVENT && is_same_line(timeline_event_place(timeline, rival), *place));
    /* A race shows best at the later of its accesses, when both have happened. */
    bool is_later = rival != NO_EVENT &&
                    timeline_moment_of(timeline, number) >= timeline_moment_of(timeline, rival);
    const bool points[] = {
        has_line,
        has_buffer,
        rival != NO_EVENT && finding->moment.has_other &&
            timeline_event_place(timeline, number).line +
                    timeline_event_place(timeline, rival).line ==
                place->line + finding->moment.other_line,
        !state_race_is_harmless(timeline, number),
        is_later,
        has_buffer && place->has_index &&
            cell_overlaps(cell_of_event(event),
                          cell_of_element(recording, event->region, place->index)),
        event->item == item};
    unsigned total = 1;
    for (size_t i = 0; i < COUNT_OF(points); i++)
        total = 2 * total + points[i];
    return total;
}

static bool locate_event(const struct timeline *timeline, const struct finding *finding,
                         size_t item, struct debug_spot *out)
{
    size_t best = NO_EVENT, count = timeline_event_count(timeline);
    unsigned best_score = 0;
    for (size_t i = 0; i < count; i++) {
        unsigned own =
            is_of_kind(timeline, i, finding->kind) ? score(timeline, i, finding, item) : 0;
        if (own > best_score ||
            (own && own == best_score &&
             timeline_moment_of(timeline, i) < timeline_moment_of(timeline, best))) {
            best = i;
            best_score = own;
        }
    }
    if (best != NO_EVENT)
        *out = spot_at_event(timeline, best);
    return best != NO_EVENT;
}

/* The last barrier that is reached in the first divergent phase, so that all who wait are there. */
static bool locate_divergence(const struct timeline *timeline, struct debug_spot *out)
{
    for (size_t i = 0; i < timeline_phase_count(timeline); i++) {
        struct barrier_phase phase = timeline_phase(timeline, i);
        size_t moment = phase.last_moment;
        if (!phase.is_divergent)
            continue;
        while (!timeline_moment(timeline, moment).has_barrier)
            moment--;
        *out = spot_at_moment(moment, timeline_first_active(timeline, moment));
        return true;
    }
    return false;
}

bool locate_finding(const struct timeline *timeline, const struct finding *finding, size_t item,
                    struct debug_spot *out)
{
    size_t last = timeline_moment_count(timeline) - 1;
    if (finding->kind == FINDING_DIVERGENCE)
        return locate_divergence(timeline, out);
    if (finding->kind == FINDING_TIMEOUT && timeline_is_cut(timeline)) {
        *out = spot_at_moment(last, timeline_first_active(timeline, last));
        return true;
    }
    return locate_event(timeline, finding, item, out);
}

bool locate_line(const struct timeline *timeline, struct place place, size_t item,
                 struct debug_spot *out)
{
    for (size_t moment = 0; moment < timeline_moment_count(timeline); moment++) {
        if (!is_same_line(timeline_moment(timeline, moment).place, place) ||
            (item != ANY_ITEM && timeline_item_state(timeline, moment, item) != ITEM_ACTIVE))
            continue;
        *out = spot_at_moment(moment,
                              item == ANY_ITEM ? timeline_first_active(timeline, moment) : item);
        return true;
    }
    return false;
}
