#include "engine/jobs/comparison.h"

#include "base/text.h"
#include "core/experiment/pin.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SIMULATED_ITEMS = 1 << 17, ELEMENTS_PER_TURN = 1 << 15 };

static void notify(const struct comparison *comparison)
{
    if (comparison->changed)
        comparison->changed(comparison->context);
}

static bool has_result(const struct runner *runner)
{
    return runner->outcome_is_current && !runner->outcome->result.out_of_bounds_count;
}

static const struct outcome *reference(const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->runner_count; i++) {
        if (has_result(comparison->runners[i]))
            return comparison->runners[i]->outcome;
    }
    return NULL;
}

/* A runner's view of the buffer that is like `model`; without a buffer if it has none. */
static struct contents_view counterpart(const struct runner *runner,
                                        const struct plan_buffer *model)
{
    const struct plan_buffer *buffer =
        has_result(runner) ? plan_buffer(&runner->outcome->plan, model->name) : NULL;
    bool alike = buffer && plan_buffer_has_contents(buffer) && buffer->count == model->count &&
                 buffer->type.component_count == model->type.component_count;
    return alike ? contents_view(buffer, runner->outcome->memory.bytes) : (struct contents_view){0};
}

static void report_difference(struct comparison *comparison, const struct plan_buffer *buffer)
{
    struct pool *pool = &comparison->pool;
    struct strings values = {0};
    size_t index = comparison->first_differing;
    size_t component = comparison->first_component;
    for (size_t i = 0; i < comparison->runner_count; i++) {
        struct contents_view view = counterpart(comparison->runners[i], buffer);
        const struct device *device = comparison->runners[i]->device;
        if (view.buffer)
            strings_add(
                pool, &values,
                pool_format(pool, "%s on %s (%zu)",
                            scalar_text(view.buffer->type.components[component].scalar,
                                        type_load(&view.buffer->type, view.after, index, component))
                                .text,
                            platform_nickname(device->platform), device->id));
    }
    const char *part = buffer->type.components[component].name;
    findings_add(&comparison->findings, "devices-differ-values", SEVERITY_ERROR,
                 (struct place){.buffer = buffer->name, .has_index = true, .index = (int64_t)index},
                 "the devices disagree on %s%s%s: %s; %zu of %zu element%s differ%s",
                 contents_element_name(pool, buffer, index), *part ? "." : "", part,
                 strings_join(pool, &values, ", "), comparison->differing, buffer->count,
                 plural(buffer->count), comparison->differing == 1 ? "s" : "");
    bool cuts_loops = false;
    for (size_t i = 0; i < comparison->runner_count; i++)
        cuts_loops |= comparison->disagrees[i] &&
                      str_starts(comparison->runners[i]->device->name, "llvmpipe");
    findings_fix(
        &comparison->findings,
        "the usual cause is a race or a value that was never set; --check finds the line%s",
        cuts_loops ? ". llvmpipe also ends every loop after about 65,535 rounds" : "");
}

static void compare_element(struct comparison *comparison, const struct contents_view *views,
                            const struct contents_view *model, size_t index)
{
    bool counted = false;
    for (size_t r = 0; r < comparison->runner_count; r++) {
        for (size_t c = 0; views[r].buffer && views[r].buffer != model->buffer &&
                           c < model->buffer->type.component_count;
             c++) {
            if (!contents_disagree(model, &views[r], index, c))
                continue;
            if (!counted && !comparison->differing++) {
                comparison->first_differing = index;
                comparison->first_component = c;
            }
            counted = comparison->disagrees[r] = true;
        }
    }
}

/* Compares a piece, and then lets the loop serve the screen. */
static void compare_some(void *context)
{
    struct comparison *comparison = context;
    const struct outcome *model = reference(comparison);
    if (!model || comparison->buffer == model->plan.buffer_count) {
        comparison->busy = false;
        findings_sort(&comparison->findings);
        notify(comparison);
        return;
    }
    struct contents_view view = outcome_view(model, comparison->buffer);
    struct contents_view *views = xcalloc(comparison->runner_count, sizeof *views);
    for (size_t r = 0; r < comparison->runner_count; r++)
        views[r] = counterpart(comparison->runners[r], view.buffer);
    size_t count =
        plan_buffer_has_contents(view.buffer) && !view.buffer->read_only ? view.buffer->count : 0;
    for (size_t end = MIN(comparison->element + ELEMENTS_PER_TURN, count);
         comparison->element < end; comparison->element++)
        compare_element(comparison, views, &view, comparison->element);
    free(views);
    if (comparison->element == count) {
        if (comparison->differing)
            report_difference(comparison, view.buffer);
        comparison->buffer++;
        comparison->element = comparison->differing = 0;
    }
    loop_after(comparison->inventory->loop, 0, compare_some, comparison);
}

static bool too_large_to_simulate(const struct comparison *comparison)
{
    const struct outcome *model = reference(comparison);
    size_t items = 0;
    for (size_t i = 0; model && i < model->plan.step_count; i++)
        items = size_add(items, shape_count(&model->plan.steps[i].range.global));
    return items > MOST_SIMULATED_ITEMS;
}

static void leave_out(struct comparison *comparison, const struct device *device)
{
    findings_add(&comparison->findings, "driver-simulator-left-out", SEVERITY_NOTE, NOWHERE,
                 "device %s was left out: this much work takes too long to simulate",
                 device_label(&comparison->pool, device));
}

/* CPUs go first: only they see reads outside a guessed buffer, and so learn its real size. */
static const struct device *next_device(const struct devices *waiting)
{
    for (size_t i = 0; i < waiting->count; i++) {
        if (waiting->items[i]->type == DEVICE_CPU)
            return waiting->items[i];
    }
    return devices_choose(waiting, NULL, NULL);
}

/* What would make equal devices differ: their own local sizes, and buffers that only some grow. */
static void hand_on_guesses(struct comparison *comparison, const struct runner *runner)
{
    const struct plan *plan = &runner->outcome->plan;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        if (step->local_guessed && step->range.local.rank)
            experiment_set(&comparison->experiment, STEP_KEY(step->section, "local"),
                           shape_text(&step->range.local).text);
    }
    if (runner->growth_count)
        pin_guesses(&comparison->experiment, plan);
}

static void on_runner(void *context);

static void run_next(void *context)
{
    struct comparison *comparison = context;
    struct runner *last =
        comparison->runner_count ? comparison->runners[comparison->runner_count - 1] : NULL;
    const struct finding *error = last ? findings_first_error(&last->findings) : NULL;
    if (last)
        runner_rest(last);
    if (last && has_result(last))
        hand_on_guesses(comparison, last);
    if (error && error->kind == FINDING_INPUT) /* it would be just as wrong on the others */
        comparison->waiting.count = 0;
    if (error && error->kind == FINDING_TIMEOUT && last->device->type == DEVICE_SIMULATOR &&
        reference(comparison)) {
        leave_out(comparison, last->device);
        runner_free(comparison->runners[--comparison->runner_count]);
    }
    while (comparison->waiting.count) {
        const struct device *device = next_device(&comparison->waiting);
        for (size_t i = comparison->waiting.count; i-- > 0;) {
            if (comparison->waiting.items[i] == device)
                array_remove(comparison->waiting.items, &comparison->waiting.count, i,
                             sizeof(struct device *));
        }
        if (device->type == DEVICE_SIMULATOR && too_large_to_simulate(comparison)) {
            leave_out(comparison, device);
            continue;
        }
        struct runner *runner =
            runner_create(comparison->inventory, device, NULL, on_runner, comparison);
        comparison->runners[comparison->runner_count++] = runner;
        runner_start(runner, &comparison->experiment, &comparison->options);
        notify(comparison);
        return;
    }
    compare_some(comparison);
}

static void on_runner(void *context)
{
    struct comparison *comparison = context;
    if (!comparison->runners[comparison->runner_count - 1]->busy)
        loop_after(comparison->inventory->loop, 0, run_next, comparison);
    notify(comparison);
}

struct comparison *comparison_start(struct inventory *inventory,
                                    const struct experiment *experiment,
                                    const struct run_options *options, loop_callback *changed,
                                    void *context)
{
    const struct devices *devices = &inventory->devices;
    struct comparison *comparison = xcalloc(1, sizeof *comparison);
    *comparison = (struct comparison){.busy = true,
                                      .inventory = inventory,
                                      .experiment = experiment_copy(experiment),
                                      .options = *options,
                                      .changed = changed,
                                      .context = context};
    comparison->options.suits_all_devices = true;
    comparison->waiting = (struct devices){
        pool_copy(&comparison->pool, devices->items, devices->count, sizeof(struct device *)),
        devices->count};
    comparison->runners = pool_alloc(&comparison->pool, devices->count, sizeof(struct runner *));
    comparison->disagrees = pool_alloc(&comparison->pool, devices->count, sizeof(bool));
    loop_after(inventory->loop, 0, run_next, comparison);
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    loop_cancel(comparison->inventory->loop, run_next, comparison);
    loop_cancel(comparison->inventory->loop, compare_some, comparison);
    for (size_t i = 0; i < comparison->runner_count; i++)
        runner_free(comparison->runners[i]);
    experiment_free(&comparison->experiment);
    findings_free(&comparison->findings);
    pool_free(&comparison->pool);
    free(comparison);
}

void comparison_findings(const struct comparison *comparison, struct findings *findings)
{
    for (size_t r = 0; r < comparison->runner_count; r++) {
        const struct runner *runner = comparison->runners[r];
        struct findings named = {0};
        for (size_t i = 0; i < runner->findings.count; i++) {
            struct finding finding = runner->findings.items[i];
            if (finding.kind != FINDING_INPUT && finding.kind != FINDING_GUESS)
                finding.message =
                    pool_format(&named.pool, "on device %zu (%s): %s", runner->device->id,
                                platform_nickname(runner->device->platform), finding.message);
            findings_copy_one(&named, &finding);
        }
        findings_merge(findings, &named);
        findings_free(&named);
    }
    findings_merge(findings, &comparison->findings);
}

static void add_cell(struct strbuf *line, const char *text, size_t width)
{
    strbuf_format(line, "%s%*s", text, (int)(width - MIN(text_characters(text), width - 1)), "");
}

struct strings comparison_table(struct pool *pool, const struct comparison *comparison)
{
    enum { DEVICE_WIDTH = 18, CELL_WIDTH = 11 };
    const struct outcome *model = reference(comparison);
    size_t steps = model ? model->plan.step_count : 0;
    struct strings lines = {0};
    for (size_t row = 0; row <= comparison->runner_count; row++) {
        const struct runner *runner = row ? comparison->runners[row - 1] : NULL;
        const struct finding *error = runner ? findings_first_error(&runner->findings) : NULL;
        const struct result *result =
            runner && runner->outcome_is_current ? &runner->outcome->result : NULL;
        struct strbuf line = {0};
        add_cell(&line,
                 runner ? pool_format(pool, "%zu %.14s", runner->device->id,
                                      platform_nickname(runner->device->platform))
                        : "device",
                 DEVICE_WIDTH);
        for (size_t step = 0; step < steps; step++) {

            struct label time = result && step < result->timing_count
                                    ? units_time(timing_figures(&result->timings[step]).median)
                                    : label_format("-");
            add_cell(&line,
                     runner ? time.text
                            : pool_format(pool, "%.10s", plan_step_name(&model->plan.steps[step])),
                     CELL_WIDTH);
        }
        if (!runner || runner->busy)
            strbuf_add(&line, runner ? "running" : "result");
        else if (error)
            strbuf_format(&line, "failed: %s", finding_kind_name(error->kind));
        else
            strbuf_format(&line, "%s%s",
                          comparison->disagrees[row - 1] ? "differs from the first" : "ok",
                          result && result->host_clock ? ", host clock" : "");
        strings_add(pool, &lines, strbuf_finish(&line, pool));
    }
    return lines;
}
