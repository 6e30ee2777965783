#include "cli/run_report.h"

#include "core/opencl/clerror.h"

static const uint32_t *writers_of(const struct outcome *outcome, size_t buffer)
{
    if (!outcome->result.writers.groups)
        return NULL;
    return groups_writers(&outcome->plan, &outcome->plan.buffers[buffer], outcome->memory.bytes);
}

/* Moves [*from, *to) on to the next run of written cells. False if there is none. */
static bool next_run(const uint32_t *writers, size_t count, size_t *from, size_t *to)
{
    for (*from = *to; *from < count && !writers[*from];)
        ++*from;
    for (*to = *from; *to < count && writers[*to];)
        ++*to;
    return *from < count;
}

static void print_writes(const struct plan_buffer *buffer, const uint32_t *writers)
{
    enum { MOST_RUNS = 6 };
    size_t cells = 0;
    size_t runs = 0;
    console_print(stdout, "wrote    %s ", buffer->name);
    for (size_t from, to = 0; next_run(writers, buffer->count, &from, &to); cells += to - from) {
        if (runs++ >= MOST_RUNS)
            continue;
        printf("%s %zu", runs > 1 ? "," : "", from);
        if (to - from > 1)
            printf("-%zu", to - 1);
    }
    console_print(stdout, "%s (%zu element%s)\n", runs > MOST_RUNS ? ", …" : "", cells,
                  plural(cells));
}

static void print_calls(const struct runner *runner)
{
    struct calls calls = runner_calls(runner);
    for (size_t i = 0; i < calls.count; i++) {
        const struct call *call = &calls.items[i];
        if (!i || call_is_ours(call) != call_is_ours(call - 1))
            puts(call_is_ours(call) ? "\nFor clexplore's own checks:" : "\nThe host's calls:");
        console_print(stdout, "%s\n", call_text(&calls.pool, call));
        if (call->purpose <= PURPOSE_ROUNDS)
            console_print(stdout, "    %s, %s. %s\n", clerror_name(call->status).text,
                          units_time(call->ns).text, call_meaning(call));
        else if (call->purpose == PURPOSE_LATER)
            console_print(stdout, "    %s\n", call_meaning(call));
    }
    calls_free(&calls);
}

void run_extras_text(const struct options *options, const struct runner *runner)
{
    const struct outcome *outcome = runner_attempt(runner).outcome;
    const struct plan *plan = outcome ? &outcome->plan : NULL;
    if (plan && plan->groups.count) {
        const struct plan_step *step = &plan->steps[plan->stop.step];
        struct shape grid = groups_grid(&step->range.global, &step->group);
        console_print(stdout, "group    %s of %s, alone\n",
                      groups_id_text(&grid, plan->groups.first).text, shape_text(&grid).text);
        for (size_t i = 0; i < plan->buffer_count; i++) {
            if (writers_of(outcome, i))
                print_writes(&plan->buffers[i], writers_of(outcome, i));
        }
    }
    if (options_get(options, OPTION_CALLS))
        print_calls(runner);
}

static json_t *group_json(const struct runner *runner)
{
    const struct plan *plan = &runner_last_outcome(runner)->plan;
    const struct plan_step *step = &plan->steps[plan->stop.step];
    struct shape grid = groups_grid(&step->range.global, &step->group);
    json_t *written = json_object();
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const uint32_t *writers = writers_of(runner_last_outcome(runner), i);
        json_t *runs = writers ? json_array() : NULL;
        for (size_t from, to = 0; writers && next_run(writers, plan->buffers[i].count, &from, &to);)
            json_array_append_new(runs, json_sizes((size_t[]){from, to - 1}, 2));
        if (runs)
            json_object_set_new(written, plan->buffers[i].name, runs);
    }
    return json_pack("{so so so so}", "step", json_text(plan_step_name(step)), "id",
                     json_sizes(runner_options(runner)->groups.id, grid.rank), "groups",
                     json_sizes(grid.extent, grid.rank), "written", written);
}

static json_t *calls_json(const struct runner *runner)
{
    struct calls calls = runner_calls(runner);
    json_t *list = json_array();
    for (size_t i = 0; i < calls.count; i++) {
        const struct call *call = &calls.items[i];
        json_array_append_new(
            list,
            json_pack("{so so ss so so so ss}", "function", json_text(call->function), "arguments",
                      json_text(call->arguments), "purpose", purpose_name(call->purpose), "count",
                      json_count(call->repeats), "status",
                      call->repeats ? json_text(clerror_name(call->status).text) : json_null(),
                      "time_ns", json_count(call->ns), "meaning", call_meaning(call)));
    }
    calls_free(&calls);
    return list;
}

void run_extras_json(const struct options *options, const struct runner *runner, json_t *report)
{
    if (runner_attempt(runner).outcome && runner_last_outcome(runner)->plan.groups.count)
        json_object_set_new(report, "group", group_json(runner));
    if (options_get(options, OPTION_CALLS))
        json_object_set_new(report, "calls", calls_json(runner));
}
