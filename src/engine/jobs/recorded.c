#include "engine/jobs/recorded.h"

#include <stdlib.h>

struct recorded *recorded_take(struct runner *runner, struct launch_id launch)
{
    struct attempt attempt = runner_attempt(runner);
    struct recorded *recorded = xcalloc(1, sizeof *recorded);
    recorded->simulated = runner_take_outcome(runner);
    recorded->recording = *recorded->simulated->recording;
    *recorded->simulated->recording = (struct recording){0};
    recorded->output = pool_text(&recorded->recording.pool, attempt.output);
    recorded->request =
        (struct recording_request){launch.step, launch.launch, recorded->recording.detail};
    for (size_t i = 0; i < recorded->recording.group_count; i++)
        recorded->request.groups[recorded->request.group_count++] =
            recorded->recording.groups[i].number;
    for (size_t i = 0; i < attempt.findings->count; i++) {
        struct finding finding = attempt.findings->items[i];
        finding.moment.step = launch.step; /* the simulator counts from where it began */
        finding.moment.launch = launch.launch;
        if (finding.is_simulated || finding.severity == SEVERITY_ERROR ||
            (finding.kind == FINDING_LAUNCH && finding.severity == SEVERITY_WARNING))
            findings_copy_one(&recorded->findings, &finding);
    }
    return recorded;
}

void recorded_free(struct recorded *recorded)
{
    if (!recorded)
        return;
    recording_free(&recorded->recording);
    outcome_free(recorded->simulated);
    findings_free(&recorded->findings);
    free(recorded);
}

/* The elements [*first, *end) that an event writes in the buffer; false if there are none. */
static bool elements_written(const struct recorded *recorded, const struct event *event,
                             size_t buffer, size_t *first, size_t *end)
{
    if (event->kind != EVENT_WRITE || (event->flags & EVENT_IS_OUTSIDE) || !event->size ||
        recorded->recording.regions[event->region].buffer != buffer)
        return false;
    size_t size = MAX(recorded->simulated->plan.buffers[buffer].type.size, 1);
    *first = (size_t)event->offset / size;
    *end = ((size_t)event->offset + event->size - 1) / size + 1;
    return true;
}

size_t recorded_last_write(const struct recorded *recorded, size_t buffer, size_t index)
{
    for (size_t i = recorded->recording.event_count, first, end; i--;) {
        if (elements_written(recorded, &recorded->recording.events[i], buffer, &first, &end) &&
            index >= first && index < end)
            return i;
    }
    return SIZE_MAX;
}

struct recorded_differences recorded_differences(const struct recorded *recorded,
                                                 const struct outcome *on_device, size_t buffer)
{
    struct recorded_differences differences = {0};
    const struct outcome *simulated = recorded->simulated;
    if (!on_device || !simulated->result.has_buffers || buffer >= simulated->plan.buffer_count ||
        buffer >= on_device->plan.buffer_count)
        return differences;
    struct contents_view own = outcome_view(simulated, buffer),
                         real = outcome_view(on_device, buffer);
    const struct type *type = &own.buffer->type;
    if (!plan_buffer_is_output(own.buffer) || own.buffer->count != real.buffer->count ||
        !type_same_layout(type, &real.buffer->type))
        return differences;
    double unit =
        contents_unit(real.buffer, contents_largest_real(type, real.after, 0, real.buffer->count));
    bool *is_seen = xcalloc(own.buffer->count, sizeof *is_seen);
    for (size_t i = 0, index, end; i < recorded->recording.event_count; i++) {
        if (!elements_written(recorded, &recorded->recording.events[i], buffer, &index, &end))
            continue;
        for (; index < end; is_seen[index++] = true) {
            bool differs = false;
            for (size_t c = 0; !is_seen[index] && c < type->component_count; c++)
                differs |= contents_disagree(&real, &own, index, c, unit);
            if (differs)
                differences.first = differences.count++ ? MIN(differences.first, index) : index;
        }
    }
    free(is_seen);
    return differences;
}
