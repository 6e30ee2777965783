#include "core/debugger/why.h"

#include "core/debugger/timeline_index.h"

#include <math.h>
#include <string.h>

/* These keep a click quick, whatever a recording claims about its sites. */
enum { MOST_STEPS = 4096, MOST_DEPTH = 256, MOST_SOURCES = 256 };
enum { MOST_OPERANDS = 3, MOST_FORMULA_DEPTH = 4 };

/* The event that gave `event` its input from that site; NO_EVENT if that did not take part. */
static size_t input_event(const struct timeline *timeline, size_t event, uint32_t input)
{
    const struct event *user = &timeline->events[event];
    while (event && user[-1].site == user->site && user[-1].item == user->item)
        event--, user--; /* one access of an image can be several events */
    size_t found = index_latest(timeline, input, user->item, event);
    size_t previous = index_latest(timeline, user->site, user->item, event);
    uint32_t callee = timeline->recording->sites[user->site].callee;
    if (user->kind == EVENT_RESULT && callee != RECORDED_NONE) {
        struct list calls = index_calls(timeline, callee, user->item);
        size_t count = list_count_below(calls, NULL, event);
        previous = count > 1 ? calls.entries[count - 2] : previous; /* the call itself */
    }
    return found != NO_EVENT && (previous == NO_EVENT || found > previous) ? found : NO_EVENT;
}

struct scalar_value {
    enum scalar scalar;
    struct number number;
};

static bool scalar_of(struct pool *pool, const struct timeline *timeline, size_t number,
                      struct scalar_value *out)
{
    const struct recording *recording = timeline->recording;
    const struct event *event = &timeline->events[number];
    const struct site *site = &recording->sites[event->site];
    const void *bytes = event_value(recording, event);
    if (!bytes || site->lanes != 1 || state_reads_unset(timeline, number))
        return false;
    out->scalar = site->scalar;
    if (is_access(event)) {
        struct cell_leaves leaves = cell_leaves(pool, recording, cell_of_event(event), 2);
        if (leaves.count != 1 || leaves.items[0].type->kind != RECORDED_SCALAR)
            return false;
        out->scalar = leaves.items[0].type->scalar;
    }
    if (scalars[out->scalar].size != event->size)
        return false;
    out->number = scalar_load(out->scalar, bytes);
    return true;
}

/* A site does not list its constants, so a formula is shown only if it gives the result. */
static bool gives(char sign, const double operands[MOST_OPERANDS], struct scalar_value result)
{
    double a = operands[0], b = operands[1], exact = NAN;
    bool is_real = scalars[result.scalar].is_real;
    if (sign == '+' || sign == '-')
        exact = sign == '+' ? a + b : a - b;
    else if (sign == '*' || sign == 'm')
        exact = a * b + (sign == 'm' ? operands[2] : 0);
    else if (sign == '/' && b != 0)
        exact = is_real ? a / b : trunc(a / b);
    else if (sign == '%' && b != 0)
        exact = fmod(a, b);
    double slack = is_real ? 1e-6 * (fabs(exact) + (sign == 'm' ? fabs(a * b) : 0)) : 0;
    return fabs(exact - number_to_real(result.number)) <= slack;
}

static size_t find_operands(const struct timeline *timeline, size_t event,
                            size_t operands[MOST_OPERANDS])
{
    const struct site_list *inputs =
        &timeline->recording->sites[timeline->events[event].site].inputs;
    size_t count = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        size_t input = input_event(timeline, event, inputs->sites[i]);
        if (input != NO_EVENT && count++ < MOST_OPERANDS)
            operands[count - 1] = input;
    }
    return count;
}

static const char *formula_of(struct pool *pool, const struct timeline *timeline, size_t event,
                              size_t depth)
{
    const struct site *site = &timeline->recording->sites[timeline->events[event].site];
    bool is_fused = site->operation == OPERATION_MULTIPLY_ADD;
    size_t operands[MOST_OPERANDS], count = is_fused ? 3 : 2;
    struct scalar_value result;
    if (site->kind != EVENT_OPERATION || depth == MOST_FORMULA_DEPTH ||
        (!is_fused && strlen(site->name) != 1) ||
        find_operands(timeline, event, operands) != count ||
        !scalar_of(pool, timeline, event, &result))
        return NULL;
    const char *texts[MOST_OPERANDS];
    double values[MOST_OPERANDS] = {0};
    for (size_t i = 0; i < count; i++) {
        struct scalar_value operand;
        if (!scalar_of(pool, timeline, operands[i], &operand))
            return NULL;
        values[i] = number_to_real(operand.number);
        const char *inner = formula_of(pool, timeline, operands[i], depth + 1);
        bool is_chain = !i && site->operation == OPERATION_ADD;
        texts[i] = inner ? pool_format(pool, is_chain ? "%s" : "(%s)", inner)
                         : pool_text(pool, scalar_text(operand.scalar, operand.number).text);
    }
    if (!gives((char)(is_fused ? 'm' : site->name[0]), values, result))
        return NULL;
    return is_fused ? pool_format(pool, "%s * %s + %s", texts[0], texts[1], texts[2])
                    : pool_format(pool, "%s %s %s", texts[0], site->name, texts[1]);
}

static const char *formula_of_write(struct pool *pool, const struct timeline *timeline,
                                    size_t write)
{
    size_t operands[MOST_OPERANDS];
    struct scalar_value stored, computed;
    if (find_operands(timeline, write, operands) != 1 ||
        !scalar_of(pool, timeline, write, &stored) ||
        !scalar_of(pool, timeline, operands[0], &computed) ||
        number_distance(stored.number, computed.number) != 0)
        return NULL;
    return formula_of(pool, timeline, operands[0], 0);
}

static bool is_kernel_argument(const struct timeline *timeline, size_t write)
{
    const struct event *event = &timeline->events[write];
    return timeline->recording->regions[event->region].is_parameter &&
           timeline_moment(timeline, timeline_moment_of(timeline, write)).kind == MOMENT_ENTRY &&
           timeline->recording->regions[event->region].function == timeline->recording->kernel;
}

static bool is_raced(const struct timeline *timeline, size_t event)
{
    return state_races_with(timeline, event) != NO_EVENT &&
           !state_race_is_harmless(timeline, event);
}

static enum why_origin origin_without_write(const struct region *region, struct cell_value value)
{
    if (region->space == SPACE_PRIVATE || region->space == SPACE_LOCAL)
        return WHY_NEVER_SET;
    const char *initial = region->initial;
    return initial && value.bytes &&
                   memcmp(initial + value.cell.offset, value.bytes, value.cell.size) != 0
               ? WHY_OTHER_GROUP
               : WHY_INPUT;
}

static struct why explain(struct pool *pool, const struct timeline *timeline,
                          struct cell_value value, size_t access, size_t write)
{
    const struct recording *recording = timeline->recording;
    struct why why = {WHY_WRITTEN, value, .access = access, .write = write};
    bool is_outside = !cell_is_inside(recording, value.cell) ||
                      (access != NO_EVENT && (timeline->events[access].flags & EVENT_IS_OUTSIDE));
    if (is_outside)
        why.origin = WHY_OUTSIDE;
    else if (write == NO_EVENT)
        why.origin = origin_without_write(&recording->regions[value.cell.region], value);
    else if (is_kernel_argument(timeline, write))
        why.origin = WHY_ARGUMENT;
    else if (timeline->events[write].size == value.cell.size)
        why.formula = formula_of_write(pool, timeline, write);
    if (why.origin == WHY_NEVER_SET)
        why.value.bytes = NULL;
    why.name = cell_name(pool, recording, value.cell);
    why.text = cell_text(pool, recording, why.value);
    why.is_raced = is_raced(timeline, access != NO_EVENT ? access : write);
    return why;
}

struct why why_of_cell(struct pool *pool, const struct timeline *timeline, size_t moment,
                       size_t item, struct cell cell)
{
    struct why why = explain(pool, timeline, state_value(pool, timeline, moment, item, cell),
                             NO_EVENT, state_writer(timeline, moment, item, cell));
    why.moment = moment;
    return why;
}

/* The bytes that both have. They must overlap. */
static struct cell common_part(struct cell a, struct cell b)
{
    int64_t from = MAX(a.offset, b.offset);
    return (struct cell){
        a.region, from,
        MIN(a.size - (size_t)(from - a.offset), b.size - (size_t)(from - b.offset))};
}

struct why why_of_access(struct pool *pool, const struct timeline *timeline, size_t event,
                         struct cell cell)
{
    const struct event *access = &timeline->events[event];
    struct cell_value value = cell_value_of_event(timeline->recording, access);
    if (value.bytes && cell_overlaps(value.cell, cell)) {
        value.cell = common_part(value.cell, cell);
        value.bytes += value.cell.offset - access->offset;
    }
    size_t write = access->flags & EVENT_IS_OUTSIDE ? NO_EVENT
                   : access->kind == EVENT_WRITE
                       ? event
                       : state_write_before(timeline, event, access->item, value.cell);
    return explain(pool, timeline, value, event, write);
}

struct why why_of_result(struct pool *pool, const struct timeline *timeline, struct cell cell)
{
    size_t write = state_write_before(timeline, NO_EVENT, 0, cell);
    if (write != NO_EVENT &&
        common_part(cell_of_event(&timeline->events[write]), cell).size == cell.size)
        return why_of_access(pool, timeline, write, cell);
    return why_of_cell(pool, timeline, timeline->moment_count - 1, 0, cell);
}

struct collector {
    struct pool *pool;
    const struct timeline *timeline;
    struct whys found;
    size_t steps, depth;
};

static void collect_inputs(struct collector *collector, size_t event, bool of_address);

/* A cell of memory that is read twice is listed twice: each read has its own index. */
static void keep(struct collector *collector, struct why why)
{
    struct whys *found = &collector->found;
    uint32_t region = why.value.cell.region;
    bool is_memory = region != RECORDED_NONE &&
                     collector->timeline->recording->regions[region].space != SPACE_PRIVATE;
    for (size_t i = 0; i < found->count; i++) {
        if ((!is_memory || found->items[i].access == why.access) &&
            found->items[i].write == why.write && str_equal(found->items[i].name, why.name) &&
            str_equal(found->items[i].text, why.text))
            return;
    }
    if (found->count < MOST_SOURCES)
        *POOL_APPEND(collector->pool, found->items, found->count) = why;
}

static void collect_part(struct collector *collector, size_t read, struct cell part)
{
    const struct recording *recording = collector->timeline->recording;
    const struct region *region = &recording->regions[part.region];
    if (recording->types[region->type].kind != RECORDED_OPAQUE)
        keep(collector, why_of_access(collector->pool, collector->timeline, read, part));
}

/* A temporary of the compiler's, such as `(float4)(v.xyz, w)`, has no type that tells its parts. */
static void collect_temporary(struct collector *collector, size_t read, struct cell whole)
{
    const struct timeline *timeline = collector->timeline;
    size_t previous = NO_EVENT;
    for (size_t at = 0; at < MIN(whole.size, MOST_STEPS) && collector->steps < MOST_STEPS; at++) {
        struct cell byte = {whole.region, whole.offset + (int64_t)at, 1};
        size_t write = state_write_before(timeline, read, timeline->events[read].item, byte);
        if (write != previous && write != NO_EVENT)
            collect_inputs(collector, write, false);
        previous = write;
    }
}

/* Splits what is read into runs of values that have one writer. Padding is in no run. */
static void collect_read(struct collector *collector, size_t read, struct cell whole)
{
    const struct timeline *timeline = collector->timeline;
    const struct event *event = &timeline->events[read];
    struct cell run = whole;
    if (event->flags & EVENT_IS_OUTSIDE) {
        keep(collector, why_of_access(collector->pool, timeline, read, whole));
        return;
    }
    if (!*timeline->recording->regions[whole.region].name) {
        collect_temporary(collector, read, whole);
        return;
    }
    struct cell_leaves leaves =
        cell_leaves(collector->pool, timeline->recording, whole, MOST_STEPS);
    size_t run_write = state_write_before(timeline, read, event->item, whole);
    bool is_split = false;
    for (size_t i = 0; i < leaves.count; i++) {
        struct cell leaf = {whole.region, whole.offset + (int64_t)leaves.items[i].offset,
                            leaves.items[i].type->size};
        size_t write = state_write_before(timeline, read, event->item, leaf);
        if (i && write == run_write && leaf.offset >= run.offset) {
            run.size = MAX(run.size, (size_t)(leaf.offset - run.offset) + leaf.size);
            continue;
        }
        if (i)
            collect_part(collector, read, run);
        is_split |= i > 0;
        run = leaf;
        run_write = write;
    }
    collect_part(collector, read, is_split ? run : whole);
}

static void collect_query(struct collector *collector, size_t event)
{
    const struct timeline *timeline = collector->timeline;
    struct scalar_value value;
    if (!scalar_of(collector->pool, timeline, event, &value))
        return;
    keep(collector,
         (struct why){WHY_QUERY,
                      {.cell = {RECORDED_NONE}},
                      timeline->recording->sites[timeline->events[event].site].name,
                      pool_text(collector->pool, scalar_text(value.scalar, value.number).text),
                      event,
                      NO_EVENT});
}

static void collect(struct collector *collector, size_t event)
{
    const struct timeline *timeline = collector->timeline;
    const struct event *events = timeline->events;
    const struct site *site = &timeline->recording->sites[events[event].site];
    size_t first = event;
    while (first && event - first < MOST_SOURCES && events[first - 1].site == events[event].site &&
           events[first - 1].item == events[event].item)
        first--;
    if (site->kind == EVENT_READ) {
        for (; first <= event; first++)
            collect_read(collector, first, cell_of_event(&events[first]));
    } else if (site->operation == OPERATION_QUERY) {
        collect_query(collector, event);
    } else {
        collect_inputs(collector, event, false);
    }
}

static void collect_inputs(struct collector *collector, size_t event, bool of_address)
{
    const struct timeline *timeline = collector->timeline;
    const struct site *site = &timeline->recording->sites[timeline->events[event].site];
    const struct site_list *inputs = of_address ? &site->address_inputs : &site->inputs;
    collector->depth++;
    for (size_t i = 0;
         i < inputs->count && collector->depth < MOST_DEPTH && collector->steps++ < MOST_STEPS;
         i++) {
        size_t input = input_event(timeline, event, inputs->sites[i]);
        if (input != NO_EVENT)
            collect(collector, input);
    }
    collector->depth--;
}

struct whys why_address(struct pool *pool, const struct timeline *timeline, size_t event)
{
    struct collector collector = {pool, timeline};
    collect_inputs(&collector, event, true);
    struct whys *found = &collector.found;
    for (size_t i = found->count; i-- > 0;) { /* the buffer itself explains nothing */
        const struct why *why = &found->items[i];
        if (why->origin == WHY_ARGUMENT &&
            region_cell_type(timeline->recording,
                             &timeline->recording->regions[why->value.cell.region])
                    ->kind == RECORDED_POINTER)
            ARRAY_REMOVE(found->items, found->count, i);
    }
    return *found;
}

/* For a cell that several writes made, such as an array: each of its parts. */
static struct whys parts_of(struct pool *pool, const struct timeline *timeline,
                            const struct why *why)
{
    struct whys whys = {0};
    size_t item = timeline->events[why->write].item;
    struct cells parts = cell_parts(pool, timeline->recording, why->value.cell, MOST_SOURCES);
    for (size_t i = 0; i < parts.count; i++) {
        size_t at = (size_t)(parts.items[i].offset - why->value.cell.offset);
        struct cell_value value = {parts.items[i], why->value.bytes + at,
                                   why->value.is_set ? why->value.is_set + at : NULL};
        size_t write = why->access == NO_EVENT
                           ? state_writer(timeline, why->moment, item, value.cell)
                           : state_write_before(timeline, why->access, item, value.cell);
        struct why *part = POOL_APPEND(pool, whys.items, whys.count);
        *part = explain(pool, timeline, value, why->access, write);
        part->moment = why->moment;
    }
    return whys;
}

/* Where a write only copies a read, a part of it comes from the same part of that. The values must
 * prove it, since a swizzle leaves no event. */
static bool collect_copied_part(struct collector *collector, const struct why *why)
{
    const struct timeline *timeline = collector->timeline;
    const struct event *write = &timeline->events[why->write];
    size_t operands[MOST_OPERANDS], size = why->value.cell.size;
    if (size >= write->size || find_operands(timeline, why->write, operands) != 1)
        return false;
    const struct event *read = &timeline->events[operands[0]];
    const char *copy = event_value(timeline->recording, write);
    const char *original = event_value(timeline->recording, read);
    if (read->kind != EVENT_READ || read->size != write->size || !copy || !original ||
        memcmp(copy, original, write->size) != 0)
        return false;
    size_t own = (size_t)(why->value.cell.offset - write->offset);
    bool is_vector = timeline->recording->sites[write->site].lanes > 1;
    for (size_t at = 0; is_vector && at + size <= write->size; at += size) {
        if (at != own && !memcmp(copy + at, copy + own, size))
            return false;
    }
    collect_read(collector, operands[0],
                 (struct cell){read->region, read->offset + (int64_t)own, size});
    return true;
}

struct whys why_sources(struct pool *pool, const struct timeline *timeline, const struct why *why)
{
    struct collector collector = {pool, timeline};
    if (why->origin == WHY_OUTSIDE && why->access != NO_EVENT)
        return why_address(pool, timeline, why->access);
    if (why->origin != WHY_WRITTEN)
        return collector.found;
    struct cell written = cell_of_event(&timeline->events[why->write]);
    if (common_part(written, why->value.cell).size < why->value.cell.size) {
        if (why->value.bytes)
            collector.found = parts_of(pool, timeline, why);
    } else if (collect_copied_part(&collector, why)) {
        return collector.found;
    }
    if (!collector.found.count)
        collect_inputs(&collector, why->write, false);
    return collector.found;
}

static bool is_constant_of_source(const struct timeline *timeline, uint32_t number)
{
    const struct region *region = &timeline->recording->regions[number];
    return region->space == SPACE_CONSTANT && region->buffer == RECORDED_NONE;
}

const char *why_origin_text(struct pool *pool, const struct timeline *timeline,
                            const struct why *why)
{
    static const char *const texts[] = {[WHY_ARGUMENT] = "an argument of the kernel",
                                        [WHY_QUERY] = "from the range",
                                        [WHY_INPUT] = "there before this launch",
                                        [WHY_OTHER_GROUP] =
                                            "written by another work-group of this launch",
                                        [WHY_NEVER_SET] = "not set before it is read",
                                        [WHY_OUTSIDE] = "out of bounds"};
    if (why->origin == WHY_NEVER_SET && why->access == NO_EVENT)
        return "not set yet";
    if (why->origin == WHY_INPUT && is_constant_of_source(timeline, why->value.cell.region))
        return "a constant of the source";
    if (why->origin != WHY_WRITTEN)
        return texts[why->origin];
    return pool_format(pool, "line %u, work-item %s",
                       timeline_event_place(timeline, why->write).line,
                       timeline_item_text(timeline, timeline->events[why->write].item).text);
}
