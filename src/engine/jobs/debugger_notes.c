#include "engine/jobs/debugger_notes.h"

#include "core/debugger/state.h"

void debugger_note_order(const struct timeline *timeline, struct findings *notes)
{
    findings_add(notes, "driver-debugger-order", SEVERITY_NOTE, NOWHERE,
                 "this run is simulated, and between two barriers the order of the work-items is "
                 "only one of many");
    if (timeline_event_count(timeline) < timeline_recording(timeline)->groups[0].event_count)
        findings_add(notes, "driver-debugger-cut", SEVERITY_WARNING, NOWHERE,
                     "this work-group makes so many accesses that only its first %s events are "
                     "shown",
                     units_count(timeline_event_count(timeline)).text);
}

static const char *likely_cause(const struct timeline *timeline, size_t write)
{
    const struct recording *recording = timeline_recording(timeline);
    struct shape grid = groups_grid(&recording->range.global, &recording->range.local);
    bool has_others = shape_count(&grid) > 1;
    if (has_others && write != NO_EVENT && (recording->events[write].flags & EVENT_IS_ATOMIC))
        return "that is normal for an atomic: the simulator ran only this work-group, and the "
               "device ran all";
    if (timeline_diverges(timeline))
        return "not all work-items of this group reach the same barrier, and what follows then "
               "differs between devices";
    for (size_t i = 0; i < timeline_event_count(timeline); i++) {
        if (recording->events[i].kind == EVENT_UNDEFINED)
            return "this work-group has undefined behaviour, and its result differs between "
                   "devices";
        if (recording->events[i].flags & EVENT_IS_OUTSIDE)
            return "this work-group goes out of bounds, and what it finds there differs between "
                   "devices";
        if (state_races_with(timeline, i) != NO_EVENT && !state_race_is_harmless(timeline, i))
            return "this work-group has a race, so its result depends on the order of its "
                   "work-items";
    }
    return has_others
               ? "the simulator ran only this work-group. If another one writes this element, or "
                 "what it is computed from, that is a race, and a check finds it. Values that are "
                 "not set, the order of atomics and rounding can differ too"
               : "values that are not set, the order of atomics and rounding can differ "
                 "between devices";
}

void debugger_note_differences(const struct timeline *timeline, const struct recorded *recorded,
                               const struct outcome *on_device, struct findings *notes)
{
    if (!on_device || !recorded->simulated || timeline_is_cut(timeline)) {
        findings_add(notes, "driver-debugger-not-compared", SEVERITY_NOTE, NOWHERE,
                     "the simulator's result is not compared with the device's, because %s",
                     on_device || timeline_is_cut(timeline) ? "the recording did not finish"
                                                            : "the launch fails on the device");
        return;
    }
    const struct recording *recording = &recorded->recording;
    for (size_t i = 0; i < on_device->plan.buffer_count; i++) {
        const struct plan_buffer *buffer = &on_device->plan.buffers[i];
        uint32_t region = cell_region_of_buffer(recording, i);
        if (region == RECORDED_NONE || !plan_buffer_is_output(buffer))
            continue;
        struct recorded_differences found = recorded_differences(recorded, on_device, i);
        if (!found.count)
            continue;
        struct cell cell = {region, (int64_t)(found.first * buffer->type.size), buffer->type.size};
        size_t write = state_write_before(timeline, NO_EVENT, 0, cell);
        struct place place = write == NO_EVENT ? NOWHERE : timeline_event_place(timeline, write);
        place.buffer = buffer->name;
        place.has_index = true;
        place.index = (int64_t)found.first;
        struct pool *pool = &notes->pool;
        findings_add(
            notes, "devices-differ-simulator", SEVERITY_WARNING, place,
            "the simulator gives %s[%zu] = %s, but the device gives %s%s", buffer->name,
            found.first,
            type_element_text(pool, &buffer->type, outcome_view(recorded->simulated, i).after,
                              found.first),
            type_element_text(pool, &buffer->type, outcome_view(on_device, i).after, found.first),
            found.count > 1
                ? pool_format(pool, "; %zu elements that this work-group wrote differ", found.count)
                : "");
        findings_suggest(notes, likely_cause(timeline, write));
    }
}
