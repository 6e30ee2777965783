#include "cli/console.h"

#include "base/text.h"
#include "engine/jobs/bench.h"

static void print_device(const struct device *device, const struct peaks *peaks)
{
    struct pool scratch = {0};
    console_print(stdout, "device   %s\n", device_label(&scratch, device));
    for (enum peak peak = 0; *peaks->date.text && peak < PEAK_COUNT; peak++) {
        bool is_known = peaks->values[peak] > 0;
        const char *unit = is_known ? peak_infos[peak].unit : "";
        console_print(stdout, "%-6s %8s %s%*s%s\n", peak_infos[peak].label,
                      is_known ? units_figure(peaks->values[peak]).text : "none", unit,
                      8 - (int)text_characters(unit), "", peak_infos[peak].meaning);
    }
    pool_free(&scratch);
}

static bool has_figures(const struct bench *bench)
{
    bool has_any = false;
    for (size_t i = 0; i < bench->done_count; i++)
        has_any |= *bench->results[i].date.text != '\0';
    return has_any;
}

static void report(const struct console *console, const struct bench *bench,
                   const struct findings *findings)
{
    json_t *results = json_array();
    for (size_t i = 0; i < bench->done_count; i++) {
        json_t *result = json_pack("{so}", "device", json_device(bench->devices.items[i]));
        json_add_peaks(result, &bench->results[i]);
        json_array_append_new(results, result);
        if (!console->json && i)
            putchar('\n');
        if (!console->json)
            print_device(bench->devices.items[i], &bench->results[i]);
    }
    if (console->json)
        console_print_json(json_pack("{sb sO}", "ok",
                                     has_figures(bench) && !findings_first_error(findings),
                                     "results", results),
                           findings);
    else
        console_print_findings(stderr, findings);
    json_decref(results);
}

/* Returns whether any device gave a figure. */
static bool measure(struct console *console, struct inventory *inventory,
                    const struct devices *devices, struct findings *findings)
{
    struct bench *bench = bench_start(inventory, devices, NULL, NULL);
    while (bench->busy && console_wait(console, label_format("measuring %s on device %zu",
                                                             peak_infos[bench->measuring].label,
                                                             devices->items[bench->done_count]->id)
                                                    .text))
        inventory_stop_idle_workers(inventory);
    findings_merge(findings, &bench->findings);
    findings_sort(findings);
    if (console_finish_waiting(console))
        report(console, bench, findings);
    bool is_measured = has_figures(bench);
    bench_free(bench);
    return is_measured;
}

int cli_bench(const struct options *options)
{
    struct console console;
    struct findings findings = {0};
    console_open(&console, options);
    struct inventory *inventory = inventory_start(console.loop, SEARCH_USUAL, NULL, NULL);
    struct device *device = console_choose_device(&console, inventory, &findings);
    bool is_measured = false;
    if (device)
        is_measured = measure(&console, inventory,
                              options_want_all_devices(options) ? &inventory->devices
                                                                : &(struct devices){&device, 1},
                              &findings);
    else if (!console.interrupted_by)
        console_print_failure(options, &findings);
    inventory_free(inventory);
    int code = console_exit_code(&findings, !is_measured);
    findings_free(&findings);
    return console_close(&console, code);
}
