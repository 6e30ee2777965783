/* Writes the tables and the events of a recording into the shared memory. */
#include "worker/recorder_state.h"

#include <stdatomic.h>
#include <string.h>

void recorder_add_event(struct recorder *recorder, struct event event, const void *value)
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

void recorder_on_event(struct sink_group *group, unsigned item, uint32_t site, int64_t offset,
                       const void *value, size_t size)
{
    const struct recording *tables = &group->recorder->tables;
    if (tables->sites[site].kind == EVENT_ROUND) {
        int64_t *round = &group->rounds[item * tables->loop_count + tables->sites[site].loop];
        offset = *round = offset ? *round + 1 : 0;
    }
    recorder_add_event(
        group->recorder,
        (struct event){site, (uint16_t)item, .region = RECORDED_NONE, (uint32_t)size, offset},
        value);
}

void recorder_write_tables(struct recorder *recorder)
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
