#include "engine/run/narrowing.h"

#include "core/plan/needs.h"

#include <unistd.h>

static bool resume(struct plan *plan, const struct outcome *earlier, struct findings *findings)
{
    bool fits = earlier->result.position.item <= plan->schedule_count;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        struct plan_buffer *buffer = &plan->buffers[i];
        const struct plan_buffer *from = plan_buffer(&earlier->plan, buffer->name);
        if (!plan_buffer_has_contents(buffer))
            continue;
        fits &= from && plan_buffer_bytes(from) == plan_buffer_bytes(buffer);
        buffer->feed = buffer->name;
    }
    plan->start = earlier->result.position;
    plan_lay_out(plan);
    return fits || findings_input_error(findings, "input-cannot-resume", NOWHERE,
                                        "this run cannot go on where the last one stopped, "
                                        "because its buffers have other sizes");
}

bool narrowing_apply(struct plan *plan, const struct outcome *resumes, struct stop_request stop,
                     const struct group_request *groups, const struct device *device,
                     struct findings *findings)
{
    bool has_groups = groups->scope != GROUPS_AS_USUAL;
    if (has_groups && *groups->step.text)
        stop.step = groups->step;
    if (has_groups && device->type == DEVICE_SIMULATOR) /* its reports would name the wrong lines */
        return findings_input_error(
            findings, "input-group-on-simulator", NOWHERE,
            "single work-groups run only on a real device, and this is a simulator");
    for (size_t i = 0; stop.is_all_that_counts && i < plan->step_count; i++) {
        if (str_equal(plan_step_name(&plan->steps[i]), stop.step.text)) {
            needs_drop_others(plan, i);
            break;
        }
    }
    return (!resumes || resume(plan, resumes, findings)) &&
           (stop.kind == STOP_AT_END || stop_apply(plan, &stop, "--launch", findings)) &&
           (!has_groups || groups_narrow(plan, groups, findings));
}

bool narrowing_feed(const struct plan *plan, const struct outcome *last, int fd)
{
    for (size_t i = 0; last && i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        const struct plan_buffer *from =
            buffer->feed ? plan_buffer(&last->plan, buffer->feed) : NULL;
        size_t bytes = plan_buffer_bytes(buffer);
        if (buffer->feed && (!from || plan_buffer_bytes(from) != bytes ||
                             pwrite(fd, last->memory.bytes + from->after_at, bytes,
                                    (off_t)buffer->before_at) != (ssize_t)bytes))
            return false;
    }
    return last;
}
