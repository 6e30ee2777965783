#include "cli/host_tables.h"

#include "base/text.h"
#include "engine/jobs/bench_store.h"
#include "engine/platform/hosts.h"

#include <math.h>

static int label_width(const struct device_bench *measured)
{
    return measured->with_extras ? 16 : 6;
}

static void print_figures(const struct device_bench *measured)
{
    console_print(stdout, "%*s spread\n", label_width(measured) + 15, "");
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        const struct peak_info *info = &peak_infos[peak];
        const struct peak_figure *figure = &measured->peaks.figures[peak];
        const char *unit = figure->value > 0 ? info->unit : "";
        if (!peak_is_wanted(peak, measured->with_extras))
            continue;
        console_print(stdout, "%-*s %7s %s%*s %6s  %s\n", label_width(measured), info->label,
                      peak_figure_text(figure).text, unit, 6 - (int)text_characters(unit), "",
                      peak_spread_text(figure).text,
                      figure->is_lacking ? info->lack : info->meaning);
    }
}

static void print_working_sets(const struct peaks *peaks)
{
    enum { WIDEST = 40 };
    double fastest = peaks_fastest_working_set(peaks);
    if (fastest > 0)
        console_print(stdout, "\nReading the same data again and again. Where it no longer fits a "
                              "cache, the\nspeed drops.\n");
    for (size_t i = 0; fastest > 0 && i < peaks->working_set_count; i++) {
        const struct peak_figure *set = &peaks->working_sets[i];
        console_print(stdout, "%16s %7s GB/s   %6s  ", units_bytes(working_set_bytes(i)).text,
                      units_figure(set->value).text, peak_spread_text(set).text);
        for (long cells = lround(ceil(WIDEST * set->value / fastest)); cells > 0; cells--)
            fputs("#", stdout);
        fputs("\n", stdout);
    }
}

static void print_changes(const struct device_bench *measured, const struct peaks *earlier,
                          const char *source)
{
    size_t compared = 0;
    size_t clear = 0;
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        struct peak_change change = peak_change(peak, &measured->peaks, earlier);
        if (change.speed > 0 && !compared++)
            console_print(stdout, "\nCompared with %s:\n", source);
        clear += change.is_clear;
        if (change.is_clear)
            console_print(stdout, "%-*s %s: it was %s %s\n", label_width(measured),
                          peak_infos[peak].label, peak_change_text(change).text,
                          units_figure(earlier->figures[peak].value).text, peak_infos[peak].unit);
    }
    if (clear < compared)
        console_print(stdout, "For %zu of %zu figures, any change is within the noise.\n",
                      compared - clear, compared);
}

static json_t *changes_json(const struct device_bench *measured, const struct peaks *earlier)
{
    json_t *changes = json_object();
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        struct peak_change change = peak_change(peak, &measured->peaks, earlier);
        if (change.speed > 0)
            json_object_set_new(changes, peak_infos[peak].key,
                                json_pack("{so so sb}", "earlier",
                                          json_figure(earlier->figures[peak].value), "speed",
                                          json_figure(change.speed), "clear", change.is_clear));
    }
    return changes;
}

/* The device's own last figures, unless --earlier gave `records`. Returns their name. */
static const char *find_earlier(struct console *console, const struct bench_entry *entry,
                                json_t *records, struct peaks *earlier)
{
    const struct device_bench *measured = entry->measured;
    const char *path = options_get(console->options, OPTION_EARLIER);
    if (!records) {
        *earlier = entry->earlier;
        bool has_two_dates = measured->with_extras && *earlier->extra_date.text &&
                             !str_equal(earlier->date.text, earlier->extra_date.text);
        return pool_format(&console->pool, "the figures of %s%s%s",
                           has_two_dates ? earlier->extra_date.text : "",
                           has_two_dates ? " and " : "", earlier->date.text);
    }
    json_t *record = bench_records_find(records, measured->device);
    json_t *device = json_object_get(record, "device");
    const char *name =
        json_string_value(json_is_object(device) ? json_object_get(device, "name") : device);
    *earlier = bench_record_peaks(record);
    if (!record && *measured->peaks.date.text)
        findings_add(&console->findings, "input-bench-record-lacks-device", SEVERITY_WARNING,
                     (struct place){path}, "the file has several devices, but none is named %s",
                     measured->device->name);
    return name ? pool_format(&console->pool, "%s in %s", name, path) : path;
}

static json_t *result_json(const struct bench_entry *entry, const struct peaks *earlier)
{
    const struct device_bench *measured = entry->measured;
    json_t *result = json_pack("{so}", "device", json_device(measured->device));
    json_t *slow = json_array();
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        if (entry->is_slow[peak])
            json_array_append_new(slow, json_text(peak_infos[peak].key));
    }
    bench_add_json(result, &measured->peaks, measured->with_extras);
    json_object_set_new(result, "changes", changes_json(measured, earlier));
    json_object_set_new(result, "slow", slow);
    return result;
}

/* Each host must give figures. One that does not is an error, as a missing device is. */
static json_t *judge_hosts(struct console *console, const struct bench *bench)
{
    const struct inventory *inventory = console->inventory;
    const char *spec = options_get(console->options, OPTION_DEVICE);
    json_t *hosts = json_array();
    inventory_findings(inventory, &console->findings);
    hosts_blame(&console->findings);
    struct twin_differences differences =
        twins_compare_hosts(&console->pool, inventory, &console->findings);
    for (const struct host *host = inventory->hosts;
         host < inventory->hosts + inventory->host_count; host++) {
        bool is_measured = false;
        bool was_tried = false;
        for (size_t i = 0; i < bench->count; i++) {
            const struct device_bench *measured = bench->entries[i].measured;
            bool is_there = measured->device->driver->host == host->name;
            was_tried |= is_there && measured->device->type != DEVICE_SIMULATOR;
            is_measured |= is_there && *measured->peaks.date.text;
        }
        if (!was_tried && host->inventory)
            findings_add(&console->findings, "driver-host-has-no-device", SEVERITY_ERROR, NOWHERE,
                         "%s has no device to measure%s", host->name,
                         spec ? pool_format(&console->pool, " that matches '%s'", spec) : "");
        console->lacks_device |= !is_measured;
        json_array_append_new(
            hosts, host_json(host, is_measured && !link_failure(host->link), &differences));
    }
    findings_sort(&console->findings);
    return hosts;
}

static void print_result(struct console *console, const struct device_bench *measured,
                         bool is_first)
{
    console_print(stdout, "%sdevice   %s\n", is_first ? "" : "\n",
                  device_label(&console->pool, measured->device));
    if (*measured->peaks.date.text)
        print_figures(measured);
    print_working_sets(&measured->peaks);
}

static void report(struct console *console, const struct bench *bench, json_t *records)
{
    json_t *results = json_array();
    bool is_table = bench->awaits_hosts;
    console->lacks_device = true;
    if (is_table && bench->count && !console->json)
        host_table_print_figures(&console->pool, bench);
    for (size_t i = 0; i < bench->count; i++) {
        const struct device_bench *measured = bench->entries[i].measured;
        struct peaks earlier;
        const char *source = find_earlier(console, &bench->entries[i], records, &earlier);
        json_array_append_new(results, result_json(&bench->entries[i], &earlier));
        console->lacks_device &= !*measured->peaks.date.text;
        if (!console->json && !is_table)
            print_result(console, measured, i == 0);
        if (!console->json && (!is_table || records))
            print_changes(measured, &earlier,
                          is_table ? pool_format(&console->pool, "%s, for device %zu", source,
                                                 measured->device->id)
                                   : source);
    }
    json_t *hosts = is_table ? judge_hosts(console, bench) : NULL;
    bool is_ok = console_exit_code(console) == EXIT_FINE;
    console_report(console,
                   json_pack("{sb so so*}", "ok", is_ok, "results", results, "hosts", hosts));
}

struct fleet {
    struct console *console;
    struct bench *bench;
};

/* Each host starts as soon as it has answered. */
static void on_inventory(void *context)
{
    const struct fleet *fleet = context;
    const struct options *options = fleet->console->options;
    const struct inventory *inventory = fleet->console->inventory;
    if (!fleet->bench || !job_is_busy(&fleet->bench->job))
        return;
    for (size_t i = 0; options_want_all_devices(options) && i < inventory->devices.count; i++)
        bench_add(fleet->bench, inventory->devices.items[i]);
    for (size_t i = 0; !options_want_all_devices(options) && i < inventory->host_count; i++) {
        const struct inventory *far = inventory->hosts[i].inventory;
        const struct device *best =
            far ? devices_choose(&far->devices, options_get(options, OPTION_DEVICE), NULL) : NULL;
        if (best)
            bench_add(fleet->bench, best);
    }
    job_wake(&fleet->bench->job, 0);
}

static bool is_for_each_host(const struct options *options)
{
    return options->routes.count > !options_want_all_devices(options) &&
           !hosts_spec_is_single(&options->routes, options_get(options, OPTION_DEVICE));
}

/* Leaves the bench NULL, with a finding, if there is no device. */
static void start(struct fleet *fleet)
{
    struct console *console = fleet->console;
    const struct options *options = console->options;
    const struct device *device = NULL;
    if (is_for_each_host(options))
        console_start_inventory(console, SEARCH_USUAL, on_inventory, fleet);
    else if (!(device = console_choose_device(console)))
        return;
    const struct devices *all = &console->inventory->devices;
    fleet->bench = bench_create(console_job_owner(console), options_get(options, OPTION_ALL));
    fleet->bench->awaits_hosts = !device;
    for (size_t i = 0; device && i < all->count; i++) {
        if (all->items[i] == device || options_want_all_devices(options))
            bench_add(fleet->bench, all->items[i]);
    }
    job_start(&fleet->bench->job);
}

int cli_bench(const struct options *options)
{
    struct console console;
    struct fleet fleet = {&console};
    console_open(&console, options);
    const char *path = options_get(options, OPTION_EARLIER);
    json_t *records = path ? bench_records_read(path, &console.findings) : NULL;
    if (!path || records)
        start(&fleet);
    if (fleet.bench) {
        console_await_job(&console, &fleet.bench->job);
        if (console_finish_waiting(&console))
            report(&console, fleet.bench, records);
        job_free(&fleet.bench->job);
        fleet.bench = NULL;
    } else if (!console.interrupted_by) {
        console_print_failure(options, &console.findings);
    }
    json_decref(records);
    return console_close(&console, console_exit_code(&console));
}
