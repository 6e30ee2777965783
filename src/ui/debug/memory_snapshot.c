/* Only the part that the group writes is fetched at each step, so a buffer's size costs nothing. */
#include "core/plan/summary.h"
#include "ui/debug/memory.h"

#include <string.h>

enum { MOST_COMPONENTS = 64 };

static struct type element_type(struct pool *pool, const struct recording *recording,
                                uint32_t region)
{
    struct cell element = cell_of_element(recording, region, 0);
    struct cell_leaves leaves = cell_leaves(pool, recording, element, MOST_COMPONENTS);
    struct type type = {cell_type_name(pool, recording, element), element.size, leaves.count > 1};
    size_t prefix = strlen(cell_name(pool, recording, element));
    for (const struct cell_leaf *leaf = leaves.items; leaf < leaves.items + leaves.count; leaf++) {
        const char *name = cell_name(
            pool, recording, (struct cell){region, (int64_t)leaf->offset, leaf->type->size});
        name += strnlen(name, prefix);
        if (leaf->type->kind == RECORDED_SCALAR)
            *POOL_APPEND(pool, type.components, type.component_count) =
                (struct component){name + (*name == '.'), leaf->type->scalar, leaf->offset};
    }
    return type;
}

static void find_written_part(struct snapshot *snapshot, const struct recording *recording)
{
    size_t size = snapshot->buffer.type.size;
    snapshot->first = snapshot->buffer.count;
    for (const struct event *event = recording->events;
         event < recording->events + recording->event_count; event++) {
        if (event->region != snapshot->region || event->kind != EVENT_WRITE ||
            event->flags & EVENT_IS_OUTSIDE)
            continue;
        snapshot->first = MIN(snapshot->first, (size_t)event->offset / size);
        snapshot->end = MAX(snapshot->end, ((size_t)event->offset + event->size + size - 1) / size);
    }
    snapshot->end = MIN(snapshot->end, snapshot->buffer.count);
    snapshot->first = MIN(snapshot->first, snapshot->end);
}

static void begin(struct snapshot *snapshot, const struct debug_view *view, uint32_t index)
{
    const struct region *region = &view->recording->regions[index];
    const struct plan *plan = view->debugger->plan;
    pool_free(&snapshot->pool);
    *snapshot = (struct snapshot){.timeline_serial = view->screen->timeline_serial,
                                  .serial = snapshot->serial,
                                  .region = index,
                                  .moment = NO_MOMENT};
    struct pool *pool = &snapshot->pool;
    struct plan_buffer *buffer = &snapshot->buffer;
    size_t count = cell_element_count(view->recording, index),
           row = cell_row_length(view->recording, index);
    *buffer = (struct plan_buffer){pool_text(pool, region->name), ARGUMENT_GLOBAL,
                                   element_type(pool, view->recording, index),
                                   .shape = shape_line(count), .count = count};
    if (!count || !buffer->type.component_count)
        return;
    if (region->buffer < plan->buffer_count && plan->buffers[region->buffer].count == count)
        buffer->shape = plan->buffers[region->buffer].shape;
    else if (row)
        buffer->shape = (struct shape){2, {row, count / row, 1}};
    buffer->expects = pool_alloc(pool, buffer->type.component_count, sizeof *buffer->expects);
    find_written_part(snapshot, view->recording);
    const void *before = region->initial ? region->initial : pool_alloc(pool, region->size, 1);
    snapshot->values = snapshot->end ? pool_copy(pool, before, region->size, 1) : NULL;
    snapshot->contents =
        (struct contents_view){buffer, before, snapshot->values ? snapshot->values : before};
    snapshot->at_start = summary_of(&snapshot->contents);
}

static void fetch_written_part(struct snapshot *snapshot, const struct debug_view *view)
{
    struct pool scratch = {0};
    struct plan_buffer part = snapshot->buffer;
    size_t offset = snapshot->first * part.type.size;
    part.count = snapshot->end - snapshot->first;
    part.shape = shape_line(part.count);
    struct cell cell = {snapshot->region, (int64_t)offset, part.count * part.type.size};
    struct cell_value value = state_value(&scratch, view->timeline, view->moment, view->item, cell);
    for (size_t i = 0; i < cell.size; i++)
        snapshot->values[offset + i] =
            value.bytes && (!value.is_set || value.is_set[i]) ? value.bytes[i] : 0;
    struct summary *all = &snapshot->summary;
    *all = summary_of(&(struct contents_view){
        &part, (const char *)snapshot->contents.before + offset, snapshot->values + offset});
    if (part.count < snapshot->buffer.count) {
        const struct summary *rest = &snapshot->at_start;
        all->min = number_to_real(rest->min) < number_to_real(all->min) ? rest->min : all->min;
        all->max = number_to_real(rest->max) > number_to_real(all->max) ? rest->max : all->max;
    }
    pool_free(&scratch);
}

bool snapshot_take(struct snapshot *snapshot, const struct debug_view *view, uint32_t region,
                   struct table *table)
{
    if (snapshot->timeline_serial != view->screen->timeline_serial || snapshot->region != region)
        begin(snapshot, view, region);
    if (!snapshot->contents.buffer)
        return false;
    if (snapshot->moment == NO_MOMENT || (snapshot->values && snapshot->moment != view->moment)) {
        snapshot->summary = snapshot->at_start;
        if (snapshot->values)
            fetch_written_part(snapshot, view);
        snapshot->moment = view->moment;
        snapshot->serial++;
    }
    size_t lanes = snapshot->buffer.type.component_count;
    *table = (struct table){.buffer = &snapshot->buffer,
                            .contents = snapshot->contents,
                            .summary = &snapshot->summary,
                            .lanes = lanes,
                            .cells = snapshot->buffer.count * lanes,
                            .format = CELLS_DECIMAL,
                            .values = snapshot->contents.after};
    return true;
}
