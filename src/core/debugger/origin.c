#include "core/debugger/origin.h"

#include "base/path.h"

const struct plan_buffer *origin_buffer(const struct plan *plan, const struct timeline *timeline,
                                        const struct why *why)
{
    if (why->origin != WHY_INPUT)
        return NULL;
    uint32_t buffer = timeline_recording(timeline)->regions[why->value.cell.region].buffer;
    return buffer < plan->buffer_count ? &plan->buffers[buffer] : NULL;
}

static bool is_swapped(const struct plan *plan, size_t buffer)
{
    for (size_t i = 0; i < plan->loop_count; i++) {
        for (size_t k = 0; k < plan->loops[i].swap_count; k++) {
            if (plan->loops[i].swaps[k].first == buffer || plan->loops[i].swaps[k].second == buffer)
                return true;
        }
    }
    return false;
}

bool origin_is_earlier(const struct plan *plan, const struct timeline *timeline,
                       struct launch_id launch, const struct why *why)
{
    const struct plan_buffer *buffer = origin_buffer(plan, timeline, why);
    if (!buffer || (!launch.step && !launch.launch))
        return false;
    size_t number = (size_t)(buffer - plan->buffers);
    if (is_swapped(plan, number))
        return true;
    for (size_t i = 0; plan_buffer_is_output(buffer) && i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        bool has_run = i < launch.step || (launch.launch && step->loop);
        for (size_t k = 0; has_run && k < step->binding_count; k++) {
            if (step->bindings[k].kind > ARGUMENT_LOCAL && step->bindings[k].buffer == number)
                return true;
        }
    }
    return false;
}

const char *origin_input_text(struct pool *pool, const struct plan_buffer *buffer)
{
    const char *fill = buffer->fills ? buffer->fills[0].text : NULL;
    for (size_t i = 1; fill && i < buffer->type.component_count; i++)
        fill = str_equal(fill, buffer->fills[i].text) ? fill : NULL;
    if (buffer->contents == CONTENTS_FILE)
        return pool_format(pool, "input, from %s", path_name(buffer->data));
    if (buffer->contents == CONTENTS_FILL && fill)
        return pool_format(pool, "input, from fill = %s", fill);
    return "input";
}

const char *origin_text(struct pool *pool, const struct plan *plan, const struct timeline *timeline,
                        struct launch_id launch, const struct why *why)
{
    const struct plan_buffer *buffer = origin_buffer(plan, timeline, why);
    if (!buffer)
        return why_origin_text(pool, timeline, why);
    return origin_is_earlier(plan, timeline, launch, why) ? "from before this launch"
                                                          : origin_input_text(pool, buffer);
}
