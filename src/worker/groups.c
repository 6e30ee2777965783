/* Running some work-groups without the others. They are launched at a global offset, which gives
 * them their true global and local ids. Macros give them the rest of the values of the full range.
 */
#include "worker/execution.h"

#include "core/plan/groups.h"

#include <string.h>

#define SEARCH_TIME (5 * SECOND)

/* One buffer that the step can write. */
struct watched {
    size_t index;
    char *start; /* what each group finds in it */
    char *now;
};

static void define_by_axis(struct strbuf *out, const char *function, const size_t sizes[3],
                           unsigned beyond)
{
    strbuf_format(out, "#undef %s\n#define %s(axis) clx_pick(axis, %zuul, %zuul, %zuul, %u)\n",
                  function, function, sizes[0], sizes[1], sizes[2], beyond);
}

static const char *with_range_macros(struct pool *pool, const struct ndrange *range,
                                     const char *source)
{
    struct strbuf out = {0};
    strbuf_add(&out, "size_t clx_pick(uint axis, size_t x, size_t y, size_t z, size_t beyond)\n"
                     "{ return axis == 0 ? x : axis == 1 ? y : axis == 2 ? z : beyond; }\n");
    define_by_axis(&out, "get_global_size", range->global.extent, 1);
    define_by_axis(&out, "get_num_groups", groups_grid(&range->global, &range->local).extent, 1);
    define_by_axis(&out, "get_global_offset", range->offset, 0);
    define_by_axis(&out, "clx_full_size", range->local.extent, 1); /* the last group may be short */
    strbuf_add(
        &out,
        "size_t clx_place(uint axis) { return get_global_id(axis) - get_global_offset(axis); }\n"
        "size_t clx_group(uint axis) { return clx_place(axis) / clx_full_size(axis); }\n"
        "#undef get_group_id\n#define get_group_id clx_group\n"
        "#undef get_global_linear_id\n#define get_global_linear_id() "
        "((clx_place(2) * get_global_size(1) + clx_place(1)) * get_global_size(0) + clx_place(0))\n"
        "#line 1\n");
    strbuf_add(&out, source);
    return strbuf_finish(&out, pool);
}

bool groups_prepare(struct execution *execution)
{
    struct worker_state *worker = execution->worker;
    const struct plan_step *step = &execution->plan->steps[execution->plan->stop.step];
    const struct kernel *kernel = program_kernel(&worker->program, kernel_shown_name(step->kernel));
    struct ndrange range = step->range;
    range.local = step->group;
    const char *text = with_range_macros(&execution->scratch, &range, worker->text);
    if (worker->has_variables && execution->plan->schedule_count > 1) {
        findings_add(&execution->result.findings, "launch-groups-lack-variables", SEVERITY_ERROR,
                     NOWHERE,
                     "'%s' cannot run group by group: it would not see what the earlier steps "
                     "left in the program-scope or static variables",
                     plan_step_name(step));
        return false;
    }
    execution->partial_text = text;
    uint64_t key = str_hash((uint64_t)(kernel - worker->program.kernels), text, strlen(text));
    if (worker->partial && worker->partial_key == key)
        return true;
    if (worker->partial)
        clReleaseKernel(worker->partial);
    char name[1024] = {0};
    worker_state_report(worker, PHASE_BUILD, 0, -1);
    worker->call_log.purpose = PURPOSE_GROUPS;
    clGetKernelInfo(worker->kernels[kernel - worker->program.kernels], CL_KERNEL_FUNCTION_NAME,
                    sizeof name - 1, name, NULL);
    worker->partial = worker_state_build_helper(worker, text, worker->options, name);
    worker->partial_key = key;
    if (!worker->partial)
        findings_add(&execution->result.findings, "build-cannot-run-single-groups", SEVERITY_ERROR,
                     NOWHERE,
                     "'%s' cannot run group by group: it does not build with get_group_id and the "
                     "size functions as macros",
                     plan_step_name(step));
    return worker->partial;
}

/* A write of the value that a cell already holds would not show. So a buffer that is never read
 * starts as the opposite of its result. */
static bool watch(struct execution *execution, size_t index, struct watched *watched)
{
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    const struct plan_step *step = &execution->plan->steps[execution->plan->stop.step];
    bool is_never_read = true;
    for (size_t i = 0; i < step->binding_count; i++) {
        if (argument_takes_buffer(step->bindings[i].kind) && step->bindings[i].buffer == index)
            is_never_read &= step->bindings[i].is_never_read;
    }
    const char *result = execution->memory + buffer->after_at;
    size_t bytes = plan_buffer_bytes(buffer);
    *watched = (struct watched){index, pool_alloc(&execution->scratch, bytes, 1),
                                pool_alloc(&execution->scratch, bytes, 1)};
    for (size_t i = 0; is_never_read && i < bytes; i++)
        watched->start[i] = (char)~result[i];
    return transfer_copy(execution, watched->index, watched->start, is_never_read);
}

static bool is_written(const struct type *type, const char *now, const char *start,
                       const char *together, bool *is_disturbed)
{
    bool written = false;
    for (size_t c = 0; c < type->component_count; c++) { /* padding does not count */
        size_t at = type->components[c].offset;
        size_t size = scalars[type->components[c].scalar].size;
        bool differs = memcmp(now + at, start + at, size) != 0;
        written |= differs;
        *is_disturbed |= differs && memcmp(now + at, together + at, size) != 0;
    }
    return written;
}

static bool note_writes(struct execution *execution, const struct watched *watched, size_t group)
{
    enum { RUN = 1024 };
    const struct plan_buffer *buffer = &execution->plan->buffers[watched->index];
    const size_t size = buffer->type.size;
    struct writers *totals = &execution->result.writers;
    uint32_t *writers = (uint32_t *)(execution->memory + buffer->writers_at);
    bool any = false;
    if (!transfer_copy(execution, watched->index, watched->now, false))
        return false;
    for (size_t from = 0; from < buffer->count; from += RUN) {
        size_t end = MIN(from + RUN, buffer->count);
        if (memcmp(watched->now + from * size, watched->start + from * size, (end - from) * size) ==
            0)
            continue;
        any = true;
        for (size_t i = from; i < end; i++) {
            bool is_disturbed = false;
            if (!is_written(&buffer->type, watched->now + i * size, watched->start + i * size,
                            execution->memory + buffer->after_at + i * size, &is_disturbed))
                continue;
            totals->written += !writers[i];
            totals->shared += writers[i] && writers[i] != OWNER_SEVERAL;
            totals->disturbed += is_disturbed;
            writers[i] = writers[i] ? OWNER_SEVERAL : (uint32_t)group + 1;
        }
    }
    return !any || transfer_copy(execution, watched->index, watched->start, true);
}

bool groups_find_writers(struct execution *execution)
{
    const struct plan *plan = execution->plan;
    const size_t last = plan->stop.step;
    struct watched *watched = NULL;
    size_t count = 0;
    execution->worker->call_log.purpose = PURPOSE_GROUPS;
    bool done =
        transfer_copy_outputs(execution, true) &&
        pass_run(execution, &(struct pass){PHASE_KERNEL, -1, .leaves_out_stop = true}) == PASS_DONE;
    for (size_t b = 0; done && b < plan->buffer_count; b++) {
        if (plan_has_writers(plan, &plan->buffers[b]))
            done = watch(execution, b, POOL_APPEND(&execution->scratch, watched, count));
    }
    size_t *searched = &execution->result.writers.groups;
    int64_t began = clock_now();
    for (int64_t reported = 0;
         done && *searched < plan->groups.count && clock_now() - began < SEARCH_TIME;
         *searched += done) {
        done = variables_reset(execution);
        if (clock_now() - reported > PROGRESS_INTERVAL || execution->worker->has_variables) {
            worker_state_report(execution->worker, PHASE_KERNEL, last,
                                (double)*searched / (double)plan->groups.count);
            reported = clock_now();
        }
        size_t group = plan->groups.first + *searched;
        done =
            done && launch_groups(execution, group, 1, &(struct command){.kind = COMMAND_KERNEL});
        for (size_t i = 0; done && i < count; i++)
            done = note_writes(execution, &watched[i], group);
    }
    launch_forget_arguments(execution);
    return done;
}
