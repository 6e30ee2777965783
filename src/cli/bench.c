#include "cli/console.h"

#include "base/text.h"
#include "engine/jobs/bench.h"

static void print_peaks(const struct peaks *peaks)
{
    for (enum peak peak = 0; *peaks->date.text && peak < PEAK_COUNT; peak++) {
        bool is_known = peaks->values[peak] > 0;
        const char *unit = is_known ? peak_infos[peak].unit : "";
        console_print(stdout, "%-6s %8s %s%*s%s\n", peak_infos[peak].label,
                      is_known ? units_figure(peaks->values[peak]).text : "none", unit,
                      8 - (int)text_characters(unit), "", peak_infos[peak].meaning);
    }
}

static void report(struct console *console, const struct bench *bench)
{
    json_t *results = json_array();
    console->lacks_device = true;
    for (size_t i = 0; i < bench->done_count; i++) {
        const struct device *device = bench->devices.items[i];
        json_t *result = json_pack("{so}", "device", json_device(device));
        json_add_peaks(result, &bench->results[i]);
        json_array_append_new(results, result);
        console->lacks_device &= !*bench->results[i].date.text;
        if (!console->json) {
            console_print(stdout, "%sdevice   %s\n", i ? "\n" : "",
                          device_label(&console->pool, device));
            print_peaks(&bench->results[i]);
        }
    }
    bool is_ok = console_exit_code(console) == EXIT_FINE;
    console_report(console, json_pack("{sb so}", "ok", is_ok, "results", results));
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
            report(&console, bench);
        job_free(&bench->job);
    } else if (!console.interrupted_by) {
        console_print_failure(options, &console.findings);
    }
    return console_close(&console, console_exit_code(&console));
}
