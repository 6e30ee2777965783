/* Computes what the buffers hold before a run, and what is expected after it. */
#include "worker/execution.h"

#include "base/parallel.h"
#include "core/datafile/data.h"
#include "core/plan/contents.h"
#include "core/protocol/shared.h"
#include "core/value/values.h"

#include <string.h>

/* Below this, starting threads costs more than they save. */
#define WORTH_SHARING (MILLISECOND / 2)

enum { MOST_PARTS = 64 };

struct chunk {
    const struct execution *execution;
    const struct plan_buffer *buffer;
    const struct formula *formulas;
    char *into;
    size_t from, to, parts;
    struct findings findings[MOST_PARTS];
};

static void compute_part(void *context, size_t index)
{
    struct chunk *chunk = context;
    size_t length = (chunk->to - chunk->from + chunk->parts - 1) / chunk->parts;
    size_t from = chunk->from + index * length;
    if (from < chunk->to)
        contents_compute(chunk->execution->plan, chunk->execution->memory, chunk->buffer,
                         chunk->formulas, chunk->into, from, MIN(from + length, chunk->to),
                         &chunk->findings[index]);
}

/* Chunks grow while they are quick, so that even a costly formula reports its progress. */
static bool compute(struct execution *execution, const struct plan_buffer *buffer,
                    const struct formula *formulas, size_t at)
{
    struct chunk chunk = {execution, buffer, formulas, execution->memory + at, .parts = 1};
    shared_prepare(chunk.into, plan_buffer_bytes(buffer));
    bool done = true;
    for (size_t length = 1024; done && chunk.from < buffer->count; chunk.from = chunk.to) {
        int64_t began = clock_now();
        chunk.to = MIN(chunk.from + length, buffer->count);
        parallel_for(chunk.parts, compute_part, &chunk);
        for (size_t i = 0; i < chunk.parts; i++) {
            if (done)
                findings_merge(&execution->result.findings, &chunk.findings[i]);
            done &= !chunk.findings[i].count;
            findings_free(&chunk.findings[i]);
        }
        int64_t taken = clock_now() - began;
        if (taken > WORTH_SHARING)
            chunk.parts = MOST_PARTS;
        if (taken < PROGRESS_INTERVAL)
            length *= 2;
        else
            worker_state_report(execution->worker, PHASE_FILL, 0,
                                (double)chunk.to / (double)buffer->count);
    }
    return done;
}

static bool fill(struct execution *execution, const struct plan_buffer *buffer)
{
    char *into = execution->memory + buffer->before_at;
    struct findings problems = {0};
    struct shape shape;
    bool done = true;
    if (plan_buffer_starts_as_zeros(buffer) || (buffer->feed && execution->settings->is_fed))
        return true;
    if (buffer->contents == CONTENTS_FILL)
        return compute(execution, buffer, buffer->fills, buffer->before_at);
    shared_prepare(into, plan_buffer_bytes(buffer));
    if (buffer->contents == CONTENTS_VALUES)
        values_read(&execution->scratch, buffer->data, &buffer->type, into, &shape.extent[0]);
    else if (buffer->contents == CONTENTS_TEXT)
        memcpy(into, buffer->data, strlen(buffer->data));
    else
        done = data_read(buffer->data, &buffer->type, into, buffer->count, &shape, &problems);
    for (size_t i = 0; !done && i < problems.count; i++) {
        problems.items[i].place.field = pool_format(&problems.pool, "%s.file", buffer->name);
        findings_copy_one(&execution->result.findings, &problems.items[i]);
    }
    findings_free(&problems);
    return done;
}

bool fill_buffers(struct execution *execution)
{
    const struct plan *plan = execution->plan;
    size_t *order = pool_alloc(&execution->scratch, plan->buffer_count, sizeof *order);
    plan_fill_order(plan, order);
    worker_state_report(execution->worker, PHASE_FILL, 0, -1);
    bool done = true;
    for (size_t i = 0; done && i < plan->buffer_count; i++)
        done = !plan_buffer_has_contents(&plan->buffers[order[i]]) ||
               fill(execution, &plan->buffers[order[i]]);
    for (size_t i = 0; done && i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        if (!plan_buffer_has_contents(buffer) || !plan_buffer_has_expect(buffer))
            continue;
        done = compute(execution, buffer, buffer->expects, buffer->expected_at);
        contents_measure_unit(buffer, execution->memory);
    }
    return done;
}
