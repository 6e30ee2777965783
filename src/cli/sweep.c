#include "cli/console.h"

#include "base/text.h"
#include "engine/jobs/sweep.h"

#include <stdlib.h>

static int compare_variants(const void *a, const void *b)
{
    const struct variant *first = *(const struct variant *const *)a;
    const struct variant *second = *(const struct variant *const *)b;
    if (first->is_ok != second->is_ok)
        return first->is_ok ? -1 : 1;
    if (first->time.median != second->time.median)
        return first->time.median < second->time.median ? -1 : 1;
    return (first > second) - (first < second);
}

static json_t *variant_json(const struct sweep *sweep, const struct variant *variant)
{
    json_t *set = json_object();
    for (size_t a = 0; a < sweep->axis_count; a++) {
        struct number value;
        json_object_set_new(set, sweep->axes[a].key,
                            number_parse(variant->values[a], &value)
                                ? json_scalar(SCALAR_DOUBLE, value)
                                : json_text(variant->values[a]));
    }
    return json_pack("{so sb sb so so so}", "set", set, "ok", variant->is_ok, "unchecked",
                     variant->is_unchecked, "median_ns",
                     variant->is_ok ? json_count(variant->time.median) : json_null(), "spread_ns",
                     variant->is_ok ? json_count(variant->time.spread) : json_null(), "problem",
                     json_text(variant->problem));
}

static void print_variant(struct pool *pool, const struct sweep *sweep,
                          const struct variant *variant, int width)
{
    const struct variant *best = sweep_best(sweep);
    const char *name = sweep_variant_name(pool, sweep, variant);
    struct label time = units_time(variant->time.median);
    if (variant->is_ok)
        console_print(stdout, "%-*s %*s%s  %s\n", width, name, 9 - (int)text_characters(time.text),
                      "", time.text,
                      variant == best ? "fastest"
                                      : timing_change_text(&variant->time, &best->time).text);
    else
        console_print(stdout, "%-*s %9s  %s\n", width, name, variant->is_unchecked ? "?" : "failed",
                      variant->problem);
}

static void report(struct console *console, const struct sweep *sweep)
{
    struct pool *pool = &console->pool;
    const struct variant **order =
        pool_alloc(pool, sweep->done_count, sizeof(const struct variant *));
    json_t *results = json_array();
    int width = 0;
    for (size_t i = 0; i < sweep->done_count; i++) {
        order[i] = &sweep->variants[i];
        width = MAX(width, (int)text_characters(sweep_variant_name(pool, sweep, order[i])));
    }
    qsort(order, sweep->done_count, sizeof(const struct variant *), compare_variants);
    for (size_t i = 0; i < sweep->done_count; i++) {
        if (console->json)
            json_array_append_new(results, variant_json(sweep, order[i]));
        else
            print_variant(pool, sweep, order[i], width);
    }
    console_report(console,
                   json_pack("{so so}", "device", json_device(runner_device(sweep->runner)),
                             "results", results));
}

int cli_sweep(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    const struct device *device =
        console_wants_one_device(&console, "a sweep runs on one device") &&
                console_open_experiment(&console)
            ? console_choose_device(&console)
            : NULL;
    if (device) {
        struct sweep *sweep = sweep_start(console_job_owner(&console), device, &console.experiment,
                                          &options->given[OPTION_OVER], &options->run);
        console_await_job(&console, &sweep->job);
        if (console_finish_waiting(&console))
            report(&console, sweep);
        job_free(&sweep->job);
    } else if (!console.interrupted_by) {
        console_print_failure(options, &console.findings);
    }
    return console_close(&console, console_exit_code(&console));
}
