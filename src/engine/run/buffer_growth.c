#include "engine/run/buffer_growth.h"

#include <CL/cl.h>
#include <inttypes.h>

#define GROWTH_LIMIT (256 * MEBIBYTE)

/* The access that first showed a buffer to be too small. */
struct growth_reason {
    size_t first_count;
    struct place place;
};

/* How many elements would hold the access, with room to spare; 0 if growing does not help. */
static size_t grown_count(const struct plan *plan, const struct device *device,
                          const struct out_of_bounds *access)
{
    const struct plan_buffer *buffer = &plan->buffers[access->buffer];
    if (!buffer->size_guessed || access->nearest < 0)
        return 0;
    size_t needed = (size_t)out_of_bounds_index(buffer, access->farthest) + 1;
    size_t count = buffer->count;
    while (count < needed)
        count = size_multiply(count, 2);
    uint64_t limit =
        device_number(device, buffer->kind == ARGUMENT_CONSTANT ? CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
                                                                : CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    count = MIN(count, (size_t)MIN(limit, GROWTH_LIMIT) / buffer->type.size);
    return count >= needed ? count : 0;
}

static struct growth *growth_of(struct growths *growths, const struct finished_run *run,
                                const struct out_of_bounds *access)
{
    struct pool *pool = &growths->pool;
    const struct plan_buffer *buffer = &run->plan->buffers[access->buffer];
    for (size_t i = 0; i < growths->count; i++) {
        if (str_equal(growths->items[i].buffer, buffer->name))
            return &growths->items[i];
    }
    struct place place = out_of_bounds_place(run, access);
    place.file = pool_text_or_null(pool, place.file);
    place.buffer = pool_text(pool, buffer->name);
    size_t at = growths->count;
    *POOL_APPEND(pool, growths->reasons, at) = (struct growth_reason){buffer->count, place};
    struct growth *growth = POOL_APPEND(pool, growths->items, growths->count);
    growth->buffer = place.buffer;
    return growth;
}

bool growths_learn(struct growths *growths, const struct finished_run *run,
                   const struct device *device)
{
    const struct result *result = run->result;
    bool has_grown = false;
    for (size_t i = 0; i < result->out_of_bounds_count; i++) {
        if (!run->plan->buffers[result->out_of_bounds[i].buffer].size_guessed)
            return false;
    }
    for (size_t i = 0; i < result->out_of_bounds_count; i++) {
        size_t count = grown_count(run->plan, device, &result->out_of_bounds[i]);
        if (!count)
            continue;
        struct growth *growth = growth_of(growths, run, &result->out_of_bounds[i]);
        growth->count = MAX(growth->count, count);
        has_grown = true;
    }
    return has_grown;
}

void growths_report(const struct growths *growths, const struct plan *plan,
                    struct findings *findings)
{
    for (size_t i = 0; i < growths->count; i++) {
        const struct growth_reason *reason = &growths->reasons[i];
        const struct plan_buffer *buffer = plan_buffer(plan, reason->place.buffer);
        if (!buffer)
            continue;
        findings_add(findings, "guess-buffer-grown", SEVERITY_WARNING, reason->place,
                     "'%s' was guessed to have %zu element%s, but the kernel reached index %" PRId64
                     ", so it was grown to %zu",
                     buffer->name, reason->first_count, plural(reason->first_count),
                     reason->place.index, buffer->count);
        findings_fix(findings,
                     "if %zu should be enough, this is a bug in the kernel; if not, set %s.count",
                     reason->first_count, buffer->name);
    }
}

void growths_free(struct growths *growths)
{
    pool_free(&growths->pool);
    *growths = (struct growths){0};
}
