#include "core/recording/made_up.h"

#define ADD_ROW(recording, table, count, ...)                                                      \
    (*POOL_APPEND(&(recording)->pool, (recording)->table, (recording)->count) = __VA_ARGS__,       \
     (uint32_t)(recording)->count - 1)

struct recording made_up_recording(size_t global, size_t local)
{
    struct recording recording = {.detail = DETAIL_VALUES,
                                  .end = RECORDING_COMPLETE,
                                  .range = {shape_line(global), shape_line(local)}};
    made_up_function(&recording, "k", 1);
    return recording;
}

uint32_t made_up_function(struct recording *recording, const char *name, unsigned line)
{
    return ADD_ROW(recording, functions, function_count,
                   (struct recorded_function){name, "k.cl", line});
}

uint32_t made_up_region(struct recording *recording, const char *name, enum space space,
                        enum scalar scalar, size_t count)
{
    size_t size = scalars[scalar].size * MAX(count, 1);
    uint32_t type = ADD_ROW(recording, types, type_count,
                            (struct recorded_type){RECORDED_SCALAR, scalars[scalar].name,
                                                   scalars[scalar].size, scalar, RECORDED_NONE});
    if (count)
        type = ADD_ROW(recording, types, type_count,
                       (struct recorded_type){RECORDED_ARRAY, "", size, scalar, type, count});
    bool is_variable = space == SPACE_PRIVATE || space == SPACE_LOCAL;
    struct region region = {name,
                            space,
                            type,
                            size,
                            RECORDED_NONE,
                            is_variable ? NULL : pool_alloc(&recording->pool, size, 1),
                            (uint64_t)(recording->region_count + 1) << 48,
                            is_variable ? 0 : RECORDED_NONE,
                            "k.cl",
                            1,
                            1000};
    return ADD_ROW(recording, regions, region_count, region);
}

uint32_t made_up_site(struct recording *recording, enum event_kind kind, unsigned line)
{
    return ADD_ROW(recording, sites, site_count,
                   (struct site){kind, "k.cl", line, 1, 0, RECORDED_NONE, RECORDED_NONE,
                                 OPERATION_NONE, "", SCALAR_INT, 1, SCALAR_INT});
}

void made_up_input(struct recording *recording, uint32_t site, uint32_t input)
{
    struct site_list *inputs = &recording->sites[site].inputs;
    *POOL_APPEND(&recording->pool, inputs->sites, inputs->count) = input;
}

uint32_t made_up_loop(struct recording *recording, uint32_t parent, unsigned line)
{
    uint32_t site = made_up_site(recording, EVENT_ROUND, line);
    recording->sites[site].loop = (uint32_t)recording->loop_count;
    return ADD_ROW(recording, loops, loop_count, (struct recorded_loop){parent, site});
}

void made_up_group(struct recording *recording, size_t number)
{
    *POOL_APPEND(&recording->pool, recording->groups, recording->group_count) =
        (struct recorded_group){
            number, {recording->range.local.extent[0], 1, 1}, recording->event_count, 0, true};
}

struct event *made_up_event(struct recording *recording, size_t item, uint32_t site)
{
    struct event *events = (struct event *)recording->events;
    struct event *event = POOL_APPEND(&recording->pool, events, recording->event_count);
    recording->events = events;
    recording->groups[recording->group_count - 1].event_count++;
    *event = (struct event){site, (uint16_t)item, (uint8_t)recording->sites[site].kind,
                            .region = RECORDED_NONE};
    return event;
}

struct event *made_up_access(struct recording *recording, size_t item, uint32_t site,
                             uint32_t region, int64_t index, struct number value)
{
    const struct recorded_type *cell = region_cell_type(recording, &recording->regions[region]);
    struct event *event = made_up_event(recording, item, site);
    event->region = region;
    event->size = (uint32_t)cell->size;
    event->offset = index * (int64_t)cell->size;
    event->flags = (uint64_t)event->offset < recording->regions[region].size ? EVENT_HAS_VALUE
                                                                             : EVENT_IS_OUTSIDE;
    scalar_store(cell->scalar, &event->value, value);
    return event;
}
