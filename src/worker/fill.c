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

static bool load(struct execution *execution, const struct plan_buffer *buffer, const char *key,
                 const char *path, const struct type *type, char *into)
{
    struct findings problems = {0};
    struct shape shape;
    bool done = data_read(path, type, into, buffer->count, &shape, &problems);
    size_t measured = str_equal(key, "reference") ? buffer->count : buffer->data_count;
    if (done && shape_count(&shape) < measured)
        done = findings_input_error(&problems, "input-data-changed", (struct place){.file = path},
                                    "the file got shorter while it was being read");
    for (size_t i = 0; !done && i < problems.count; i++) {
        problems.items[i].place.field = pool_format(&problems.pool, "%s.%s", buffer->name, key);
        findings_copy_one(&execution->result.findings, &problems.items[i]);
    }
    findings_free(&problems);
    return done;
}

/* A reference of another type is also converted to the buffer's, for the screen. */
static bool load_reference(struct execution *execution, const struct plan_buffer *buffer)
{
    const struct type *type = &buffer->reference_type;
    char *exact = execution->memory + buffer->reference_at;
    char *converted = execution->memory + buffer->expected_at;
    shared_prepare(exact, buffer->count * type->size);
    if (!load(execution, buffer, "reference", buffer->reference, type, exact))
        return false;
    for (size_t i = 0; exact != converted && i < buffer->count; i++) {
        for (size_t c = 0; c < type->component_count; c++)
            type_store(&buffer->type, converted, i, c, type_load(type, exact, i, c));
    }
    return true;
}

static bool fill(struct execution *execution, const struct plan_buffer *buffer)
{
    char *into = execution->memory + buffer->before_at;
    size_t count;
    if (plan_buffer_starts_as_zeros(buffer) || (buffer->feed && execution->settings->is_fed))
        return true;
    if (buffer->contents == CONTENTS_FILL)
        return compute(execution, buffer, buffer->fills, buffer->before_at);
    shared_prepare(into, plan_buffer_bytes(buffer));
    if (buffer->contents == CONTENTS_VALUES)
        values_read(&execution->scratch, buffer->data, &buffer->type, into, &count);
    else if (buffer->contents == CONTENTS_TEXT)
        memcpy(into, buffer->data, strlen(buffer->data));
    else
        return load(execution, buffer, "file", buffer->data, &buffer->type, into);
    return true;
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
        done = buffer->reference ? load_reference(execution, buffer)
                                 : compute(execution, buffer, buffer->expects, buffer->expected_at);
        contents_measure_unit(buffer, execution->memory);
    }
    return done;
}
