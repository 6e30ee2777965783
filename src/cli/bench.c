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

int cli_bench(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    struct device *device = console_choose_device(&console);
    if (device) {
        struct bench *bench =
            bench_start(console_job_owner(&console), options_want_all_devices(options)
                                                         ? &console.inventory->devices
                                                         : &(struct devices){&device, 1});
        console_await_job(&console, &bench->job);
        if (console_finish_waiting(&console))
            report(&console, bench, &console.findings);
        console.lacks_device = !has_figures(bench);
        job_free(&bench->job);
    } else if (!console.interrupted_by) {
        console_print_failure(options, &console.findings);
    }
    return console_close(&console, console_exit_code(&console));
}
