#include "core/debugger/mistakes.h"

#include "core/diagnose/synchronization.h"

#include <string.h>

enum { MOST_MISTAKES = 16 };

struct mistake {
    size_t event, rival; /* NO_EVENT for a read of what is not set */
    uint32_t region;
    unsigned lines[2]; /* in the compiled text, the lower first */
    bool has_two_writers, is_harmless;
};

struct mistakes {
    struct mistake items[MOST_MISTAKES];
    size_t count;
};

/* A vector or a struct is also read as a whole to set one of its parts. */
static bool is_unset_number(const struct timeline *timeline, size_t number)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct event *event = &recording->events[number];
    return event->kind == EVENT_READ && recording->sites[event->site].lanes == 1 &&
           state_reads_unset(timeline, number) && *recording->regions[event->region].name;
}

static void add_mistake(const struct timeline *timeline, struct mistakes *all, size_t event,
                        size_t rival)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct event *first = &recording->events[event];
    const struct event *second = rival == NO_EVENT ? first : &recording->events[rival];
    unsigned a = recording->sites[first->site].text_line;
    unsigned b = rival == NO_EVENT ? 0 : recording->sites[second->site].text_line;
    bool is_swapped = rival != NO_EVENT && b < a;
    struct mistake next = {is_swapped ? rival : event,
                           is_swapped ? event : rival,
                           first->region,
                           {MIN(a, b), MAX(a, b)},
                           first->kind == EVENT_WRITE && second->kind == EVENT_WRITE,
                           state_race_is_harmless(timeline, event)};
    for (size_t i = 0; i < all->count; i++) {
        struct mistake *known = &all->items[i];
        if (known->region != next.region ||
            memcmp(known->lines, next.lines, sizeof next.lines) != 0)
            continue;
        if (known->is_harmless && !next.is_harmless)
            *known = next;
        known->has_two_writers |= next.has_two_writers;
        return;
    }
    if (all->count < MOST_MISTAKES)
        all->items[all->count++] = next;
}

/* Where all read a cell and then all write it, each write's rival is a read. */
static bool is_overwritten(const struct timeline *timeline, size_t write)
{
    const struct event *events = timeline_recording(timeline)->events;
    size_t moment = timeline_moment_of(timeline, write);
    return events[write].kind == EVENT_WRITE &&
           state_use(timeline, moment, 0, cell_of_event(&events[write])).writes.count_now > 1;
}

static struct report_access access_of(const struct recording *recording, size_t number)
{
    const struct event *event = &recording->events[number];
    const struct site *site = &recording->sites[event->site];
    bool is_atomic = event->flags & EVENT_IS_ATOMIC;
    return (struct report_access){.line = site->text_line,
                                  .column = site->column,
                                  .is_plain_store = event->kind == EVENT_WRITE && !is_atomic,
                                  .is_atomic = is_atomic,
                                  .is_exchange = is_atomic && strstr(site->name, "xchg")};
}

static void describe(const struct timeline *timeline, const struct finished_run *run,
                     const struct mistake *mistake, struct findings *findings)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct event *event = &recording->events[mistake->event];
    const struct region *region = &recording->regions[event->region];
    struct pool *pool = &findings->pool;
    struct place place = timeline_event_place(timeline, mistake->event);
    const char *name = cell_name(pool, recording, cell_of_event(event));
    struct label who = timeline_item_text(timeline, event->item);
    if (region->buffer != RECORDED_NONE) {
        place.buffer = region->name;
        place.has_index = true;
        place.index = cell_element_index(recording, cell_of_event(event));
    }
    if (mistake->rival == NO_EVENT) {
        findings_add(findings, "uninitialized-read", SEVERITY_WARNING, place,
                     "work-item %s reads %s, which was never set", who.text, name);
        findings_fix(findings, "private and __local variables start with no value: set each "
                               "before it is read");
        return;
    }
    const char *both =
        pool_format(pool, "work-items %s and %s", who.text,
                    timeline_item_text(timeline, recording->events[mistake->rival].item).text);
    if (mistake->is_harmless) {
        synchronization_explain_equal_writes(place, name, findings);
        return;
    }
    struct race race = {
        {access_of(recording, mistake->event), access_of(recording, mistake->rival)},
        both,
        name,
        place,
        region->space != SPACE_LOCAL,
        mistake->has_two_writers || is_overwritten(timeline, mistake->event) ||
            is_overwritten(timeline, mistake->rival)};
    synchronization_explain_race(run, &race, findings);
}

void mistakes_find(const struct timeline *timeline, const struct finished_run *run,
                   struct launch_id launch, struct findings *findings)
{
    const struct event *events = timeline_recording(timeline)->events;
    struct mistakes all = {0};
    for (size_t i = 0, count = timeline_event_count(timeline); i < count; i++) {
        size_t rival = state_races_with(timeline, i);
        if (rival != NO_EVENT || is_unset_number(timeline, i))
            add_mistake(timeline, &all, i, rival);
    }
    for (size_t i = 0; i < all.count; i++) {
        const struct mistake *mistake = &all.items[i];
        describe(timeline, run, mistake, findings);
        struct finding_moment *moment = &findings_last(findings)->moment;
        *moment = (struct finding_moment){true, launch.step, launch.launch};
        timeline_item_id(timeline, events[mistake->event].item, moment->item);
        if (mistake->rival == NO_EVENT)
            continue;
        moment->has_other = true;
        moment->other_line = timeline_event_place(timeline, mistake->rival).line;
        timeline_item_id(timeline, events[mistake->rival].item, moment->other_item);
    }
}
