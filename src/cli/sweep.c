#include "cli/console.h"

#include "base/text.h"
#include "core/compile/source_file.h"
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
    return json_pack("{so sb so so so}", "set", set, "ok", variant->is_ok, "median_ns",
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
        console_print(stdout, "%-*s    failed  %s\n", width, name, variant->problem);
}

static void report(const struct console *console, const struct sweep *sweep,
                   const struct findings *findings)
{
    struct pool scratch = {0};
    const struct variant **order =
        pool_alloc(&scratch, sweep->done_count, sizeof(const struct variant *));
    json_t *results = json_array();
    int width = 0;
    for (size_t i = 0; i < sweep->done_count; i++) {
        order[i] = &sweep->variants[i];
        width = MAX(width, (int)text_characters(sweep_variant_name(&scratch, sweep, order[i])));
    }
    qsort(order, sweep->done_count, sizeof(const struct variant *), compare_variants);
    for (size_t i = 0; i < sweep->done_count; i++) {
        if (console->json)
            json_array_append_new(results, variant_json(sweep, order[i]));
        else
            print_variant(&scratch, sweep, order[i], width);
    }
    if (console->json)
        console_print_json(
            json_pack("{so sO}", "device", json_device(sweep->runner->device), "results", results),
            findings);
    else
        console_print_findings(stderr, findings);
    json_decref(results);
    pool_free(&scratch);
}

static void sweep_on(struct console *console, struct inventory *inventory,
                     const struct device *device, const struct experiment *experiment,
                     struct findings *findings)
{
    const struct options *options = console->options;
    struct sweep *sweep = sweep_start(inventory, device, experiment, &options->given[OPTION_OVER],
                                      &options->run, NULL, NULL);
    while (sweep->busy &&
           console_wait(
               console,
               label_format("variant %zu of %zu", sweep->done_count, sweep->variant_count).text))
        inventory_stop_idle_workers(inventory);
    findings_merge(findings, &sweep->findings);
    findings_sort(findings);
    if (console_finish_waiting(console))
        report(console, sweep, findings);
    sweep_free(sweep);
}

int cli_sweep(const struct options *options)
{
    struct console console;
    struct findings findings = {0};
    struct experiment experiment = {0};
    const struct device *device = NULL;
    console_open(&console, options);
    if (options_want_all_devices(options))
        findings_input_error(&findings, "input-needs-one-device", NOWHERE,
                             "a sweep runs on one device; name it with -d");
    if (!findings.count && options_open_experiment(options, &experiment, &findings) &&
        source_is_readable(&experiment, &findings)) {
        struct inventory *inventory = inventory_start(console.loop, SEARCH_USUAL, NULL, NULL);
        device = console_choose_device(&console, inventory, &findings);
        if (device)
            sweep_on(&console, inventory, device, &experiment, &findings);
        inventory_free(inventory);
    }
    if (!device && !console.interrupted_by)
        console_print_failure(options, &findings);
    int code = console_exit_code(&findings, !device);
    experiment_free(&experiment);
    findings_free(&findings);
    return console_close(&console, code);
}
