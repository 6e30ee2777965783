#include "cli/debug_report.h"

#include "base/path.h"

#include <string.h>

enum { MOST_JSON_EVENTS = 1000000, MOST_TEXT_ROWS = 2000, MOST_LEAVES = 4096 };
/* A `set` of a field shows the whole struct, up to this size. */
enum { LARGEST_WHOLE_SET = 512 };

json_t *debug_value_json(struct pool *pool, const struct recording *recording,
                         struct cell_value value)
{
    struct cell_leaves leaves = cell_leaves(pool, recording, value.cell, MOST_LEAVES);
    if (!value.bytes || !leaves.count)
        return NULL;
    json_t *list = json_array();
    for (size_t i = 0; i < leaves.count; i++) {
        struct number number;
        const char *text = cell_leaf_number(value, leaves.items[i], &number)
                               ? NULL
                               : cell_leaf_text(pool, recording, value, leaves.items[i]);
        json_array_append_new(list, !text ? json_scalar(leaves.items[i].type->scalar, number)
                                          : json_text(str_equal(text, "?") ? NULL : text));
    }
    if (leaves.count > 1 || *cell_text(pool, recording, value) == '{')
        return list;
    json_t *only = json_incref(json_array_get(list, 0));
    json_decref(list);
    return only;
}

static struct cell element_around(const struct recording *recording, struct cell cell)
{
    return cell_of_element(recording, cell.region, cell_element_index(recording, cell));
}

void debug_add_cell_json(struct pool *pool, json_t *object, const struct recording *recording,
                         struct cell cell)
{
    if (cell.region == RECORDED_NONE)
        return;
    const struct region *region = &recording->regions[cell.region];
    struct cell element = element_around(recording, cell);
    json_object_set_new(object, "name", json_text(region->name));
    if (recording->types[region->type].kind == RECORDED_ARRAY)
        json_object_set_new(object, "index", json_integer(cell_element_index(recording, cell)));
    if (cell.size < element.size)
        json_object_set_new(object, "part", json_text(cell_name(pool, recording, cell)));
}

json_t *debug_item_json(const struct timeline *timeline, size_t item)
{
    size_t id[3];
    timeline_item_id(timeline, item, id);
    return json_sizes(id, timeline_recording(timeline)->range.global.rank);
}

const char *debug_line_text(struct pool *pool, const struct source *source, struct place place)
{
    const struct source_file *file = source && place.file ? source_find(source, place.file) : NULL;
    const char *at = file && place.line ? file->text : "";
    for (unsigned line = 1; line < place.line && *at; line++)
        at = strchrnul(at, '\n'), at += *at != '\0';
    return str_trim(pool, at, strcspn(at, "\n"));
}

const char *debug_launch_text(struct pool *pool, const struct plan *plan, struct launch_id launch)
{
    const struct plan_step *step = &plan->steps[launch.step];
    return step->loop
               ? pool_format(pool, "launch %zu of '%s'", launch.launch + 1, plan_step_name(step))
               : pool_format(pool, "'%s'", plan_step_name(step));
}

/* "set", "read", "write" or "barrier"; NULL for an event that is not reported. */
static const char *kind_of(const struct recording *recording, const struct event *event)
{
    if (event->kind != EVENT_READ && event->kind != EVENT_WRITE)
        return event->kind == EVENT_BARRIER ? "barrier" : NULL;
    const struct region *region =
        event->region == RECORDED_NONE ? NULL : &recording->regions[event->region];
    if (!region || region->space != SPACE_PRIVATE || (event->flags & EVENT_IS_OUTSIDE))
        return event->kind == EVENT_READ ? "read" : "write";
    return event->kind == EVENT_WRITE && *region->name &&
                   recording->types[region->type].kind != RECORDED_OPAQUE
               ? "set"
               : NULL;
}

static json_t *event_json(struct pool *pool, const struct timeline *timeline, size_t number)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct event *event = &recording->events[number];
    const char *kind = kind_of(recording, event);
    struct place place = timeline_event_place(timeline, number);
    json_t *object = json_pack("{ss so si}", "kind", kind, "file", json_text(place.file), "line",
                               (int)place.line);
    if (event->kind == EVENT_BARRIER)
        return object;
    struct cell_value value = cell_value_of_event(recording, event);
    debug_add_cell_json(pool, object, recording, value.cell);
    if (str_equal(kind, "set")) {
        struct cell element = element_around(recording, value.cell);
        if (value.cell.size < element.size && element.size <= LARGEST_WHOLE_SET)
            value = state_value_after(pool, timeline, number, element);
    }
    json_t *shown = state_reads_unset(timeline, number) ? json_null()
                                                        : debug_value_json(pool, recording, value);
    if (shown)
        json_object_set_new(object, "value", shown);
    if (event->flags & EVENT_IS_ATOMIC)
        json_object_set_new(object, "atomic", json_true());
    if (event->flags & EVENT_IS_OUTSIDE)
        json_object_set_new(object, "out_of_bounds", json_true());
    size_t rival = state_races_with(timeline, number);
    if (rival != NO_EVENT)
        json_object_set_new(object, "races_with",
                            debug_item_json(timeline, recording->events[rival].item));
    return object;
}

/* The events are printed one by one, because as JSON objects a million would take a gigabyte. */
void debug_print_json(struct console *console, const struct debug_subject *subject, json_t *root)
{
    const struct recording *recording = &subject->recorded->recording;
    size_t count = 0, end = timeline_event_count(subject->timeline);
    fputs("{\n  \"events\": [", stdout);
    for (size_t i = 0; i < end && count <= MOST_JSON_EVENTS; i++) {
        if (recording->events[i].item != subject->item ||
            !kind_of(recording, &recording->events[i]) || ++count > MOST_JSON_EVENTS)
            continue;
        struct pool scratch = {0};
        printf("%s\n    %s", count > 1 ? "," : "",
               json_finish_line(&scratch, event_json(&scratch, subject->timeline, i)));
        pool_free(&scratch);
    }
    if (count > MOST_JSON_EVENTS)
        findings_add(&console->findings, "driver-debugger-events-left-out", SEVERITY_NOTE, NOWHERE,
                     "only the first %s events of this work-item are listed",
                     units_count(MOST_JSON_EVENTS).text);
    json_object_set_new(root, "findings", json_findings(&console->findings));
    printf("\n  ],%s\n", json_finish(&console->pool, root) + 1);
}

static const char *event_text(struct pool *pool, const struct timeline *timeline, size_t number)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct event *event = &recording->events[number];
    const char *kind = kind_of(recording, event);
    if (event->kind == EVENT_BARRIER)
        return "waits for the work-group";
    const char *name = cell_name(pool, recording, cell_of_event(event));
    const char *value = cell_text(pool, recording, cell_value_of_event(recording, event));
    if (str_equal(kind, "set"))
        return pool_format(pool, "%s = %s", name, value);
    const char *verb = event->kind == EVENT_READ ? "reads " : "writes";
    if (event->flags & EVENT_IS_OUTSIDE)
        return pool_format(pool, "%s %s  <- out of bounds", verb, name);
    const char *text = state_reads_unset(timeline, number)
                           ? pool_format(pool, "%s %s, which is not set yet", verb, name)
                           : pool_format(pool, "%s %s = %s%s", verb, name, value,
                                         event->flags & EVENT_IS_ATOMIC ? " (atomic)" : "");
    size_t rival = state_races_with(timeline, number);
    return rival == NO_EVENT ? text
                             : pool_format(pool, "%s  <- race: %s", text,
                                           state_access_text(pool, timeline, rival));
}

/* Returns how many rows it printed. */
static size_t print_visit(struct pool *pool, const struct debug_subject *subject, size_t number,
                          const char **file)
{
    const struct timeline *timeline = subject->timeline;
    const struct recording *recording = &subject->recorded->recording;
    struct moment moment = timeline_moment(timeline, number);
    struct event_range events = timeline_events(timeline, number, subject->item);
    struct strings rows = {0};
    for (size_t i = events.first; i < events.end && rows.count < MOST_TEXT_ROWS; i++) {
        const struct event *event = &recording->events[i];
        if (kind_of(recording, event) ||
            (state_reads_unset(timeline, i) && *recording->regions[event->region].name &&
             event->size <= sizeof(double)))
            strings_add(pool, &rows, event_text(pool, timeline, i));
    }
    const char *line = debug_line_text(pool, subject->source, moment.place);
    if (!rows.count && (moment.kind == MOMENT_RESUME || str_equal(line, "}")))
        return 0;
    if (!str_equal(*file, moment.place.file) && moment.place.file)
        console_print(stdout, "%s:\n", path_name(*file = moment.place.file));
    int indent = 2 * (int)MIN(moment.depth, 8);
    console_print(stdout, "%5u  %*s%s%s\n", moment.place.line, indent, "",
                  moment.kind == MOMENT_RESUME || moment.kind == MOMENT_COPY ? "… " : "", line);
    for (size_t i = 0; i < rows.count; i++)
        console_print(stdout, "%*s%s\n", indent + 11, "", rows.items[i]);
    return rows.count + 1;
}

static void print_divergence(struct pool *pool, const struct timeline *timeline, size_t phase)
{
    struct waiting_parties parties = timeline_waiting(pool, timeline, phase);
    console_print(stdout, "       <- the work-group does not meet at one barrier:\n");
    for (size_t i = 0; i < MIN(parties.count, 8); i++)
        console_print(stdout, "          %s\n",
                      timeline_party_text(pool, timeline, &parties.items[i]));
}

static size_t last_running_item(const struct timeline *timeline)
{
    return timeline_recording(timeline)->events[timeline_event_count(timeline) - 1].item;
}

void debug_print_events(const struct debug_subject *subject)
{
    const struct timeline *timeline = subject->timeline;
    size_t rows = 0, moment = 0, count = timeline_moment_count(timeline);
    const char *file = NULL;
    bool has_diverged = false;
    for (; moment < count && rows < MOST_TEXT_ROWS; moment++) {
        struct pool scratch = {0};
        size_t phase = timeline_moment(timeline, moment).phase;
        if (timeline_item_state(timeline, moment, subject->item) == ITEM_ACTIVE)
            rows += print_visit(&scratch, subject, moment, &file);
        if (!has_diverged && timeline_phase(timeline, phase).is_divergent &&
            timeline_phase(timeline, phase).last_moment == moment) {
            print_divergence(&scratch, timeline, phase);
            has_diverged = true; /* what follows the first is not defined */
        }
        pool_free(&scratch);
    }
    size_t last = timeline_last_active(timeline, count - 1, subject->item);
    if (last == NO_MOMENT)
        console_print(stdout,
                      "The recording stopped before this work-item had its turn. Look at "
                      "work-item %s, which was still running.\n",
                      timeline_item_text(timeline, last_running_item(timeline)).text);
    else if (last >= moment)
        console_print(stdout,
                      "… and so on, until line %u. --json lists more, and the explorer's "
                      "debugger shows all.\n",
                      timeline_moment(timeline, last).place.line);
    else if (timeline_is_cut(timeline))
        console_print(stdout, "The recording stops here.\n");
}
