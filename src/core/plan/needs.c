#include "core/plan/needs.h"

#include <stdlib.h>

static bool binds(const struct plan_step *step, size_t buffer)
{
    for (size_t i = 0; i < step->binding_count; i++) {
        if (argument_takes_buffer(step->bindings[i].kind) && step->bindings[i].buffer == buffer)
            return true;
    }
    return false;
}

bool needs_earlier_steps(const struct plan *plan, size_t step)
{
    for (size_t buffer = 0; buffer < plan->buffer_count; buffer++) {
        if (!plan_buffer_is_output(&plan->buffers[buffer]) || !binds(&plan->steps[step], buffer))
            continue;
        for (size_t earlier = 0; earlier < step; earlier++) {
            if (binds(&plan->steps[earlier], buffer))
                return true;
        }
    }
    return plan->loop_count > 0;
}

static void mark_needed(const struct plan *plan, size_t index, bool *is_needed)
{
    const struct plan_buffer *buffer = &plan->buffers[index];
    if (is_needed[index])
        return;
    is_needed[index] = true;
    for (size_t c = 0; buffer->fills && c < buffer->type.component_count; c++) {
        for (size_t i = 0; buffer->fills[c].text && i < plan->buffer_count; i++) {
            if (!is_needed[i] && expr_mentions(buffer->fills[c].text, plan->buffers[i].name))
                mark_needed(plan, i, is_needed);
        }
    }
}

void needs_drop_others(struct plan *plan, size_t step)
{
    if (plan->loop_count)
        return;
    size_t first = needs_earlier_steps(plan, step) ? 0 : step;
    bool *is_needed = xcalloc(plan->buffer_count + 1, sizeof *is_needed);
    for (size_t buffer = 0; buffer < plan->buffer_count; buffer++) {
        bool is_bound = argument_is_image(plan->buffers[buffer].kind); /* none may be empty */
        for (size_t i = first; i <= step; i++)
            is_bound |= binds(&plan->steps[i], buffer);
        if (is_bound || !plan_buffer_has_contents(&plan->buffers[buffer]))
            mark_needed(plan, buffer, is_needed);
    }
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (is_needed[i])
            continue;
        plan->buffers[i].count = 0;
        plan->buffers[i].shape = shape_line(0);
    }
    plan->start = (struct position){.item = first, .launches = first};
    plan_lay_out(plan);
    free(is_needed);
}
