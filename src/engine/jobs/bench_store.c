#include "engine/jobs/bench_store.h"

#include "base/file.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

/* A file for each, so that machines that share a home folder do not overwrite each other's. */
static const char *record_path(struct pool *pool, const struct device *device)
{
    const char *name = device_identity(pool, device);
    if (device->driver->host)
        name = pool_format(pool, "%s, on %s", name, device->driver->host);
    return path_user_state(
        pool, pool_format(pool, "bench/%016" PRIx64 ".json", str_hash(0, name, strlen(name))));
}

static json_t *figure_or_null(double value)
{
    return value > 0 ? json_figure(value) : json_null();
}

void bench_add_json(json_t *object, const struct peaks *peaks, bool with_extras)
{
    json_t *spreads = json_object();
    json_t *lacks = json_object();
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        const struct peak_info *info = &peak_infos[peak];
        if (!peak_is_wanted(peak, with_extras))
            continue;
        json_object_set_new(object, info->key, figure_or_null(peaks->figures[peak].value));
        json_object_set_new(spreads, info->key, figure_or_null(peaks->figures[peak].spread));
        if (peaks->figures[peak].is_lacking)
            json_object_set_new(lacks, info->key, json_text(info->lack));
    }
    json_object_set_new(object, "spread", spreads);
    json_object_set_new(object, "lacks", lacks);
    json_object_set_new(object, "date", json_text(*peaks->date.text ? peaks->date.text : NULL));
    if (!with_extras)
        return;
    json_t *sets = json_array();
    for (size_t i = 0; i < peaks->working_set_count; i++)
        json_array_append_new(sets,
                              json_pack("{so so so}", "bytes", json_count(working_set_bytes(i)),
                                        "gbps", figure_or_null(peaks->working_sets[i].value),
                                        "spread", figure_or_null(peaks->working_sets[i].spread)));
    json_object_set_new(object, "working_sets", sets);
}

/* 0 for anything that no device gives, so that each figure and ratio can be printed. */
static double number_at(const json_t *object, const char *key)
{
    double value = json_number_value(json_object_get(object, key));
    return value > 1e-12 && value < 1e12 ? value : 0;
}

static struct label date_at(const json_t *object, const char *key)
{
    const char *date = json_string_value(json_object_get(object, key));
    return label_format("%.*s", date ? (int)MIN(strspn(date, "0123456789-"), 10) : 0,
                        date ? date : "");
}

struct peaks bench_record_peaks(const json_t *record)
{
    const json_t *sets = json_object_get(record, "working_sets");
    const json_t *lacks = json_object_get(record, "lacks"); /* an older record has only null */
    struct peaks peaks = {.working_set_count = MIN(json_array_size(sets), MOST_WORKING_SETS),
                          .date = date_at(record, "date")};
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        const struct peak_info *info = &peak_infos[peak];
        peaks.figures[peak] = (struct peak_figure){
            number_at(record, info->key), number_at(json_object_get(record, "spread"), info->key),
            info->lack && (lacks ? json_object_get(lacks, info->key) != NULL
                                 : json_is_null(json_object_get(record, info->key)))};
    }
    for (size_t i = 0; i < peaks.working_set_count; i++)
        peaks.working_sets[i] = (struct peak_figure){number_at(json_array_get(sets, i), "gbps"),
                                                     number_at(json_array_get(sets, i), "spread")};
    if (sets)
        peaks.extra_date =
            json_object_get(record, "all_date") ? date_at(record, "all_date") : peaks.date;
    return peaks;
}

struct peaks bench_store_load(const struct device *device)
{
    struct pool scratch = {0};
    const char *path = record_path(&scratch, device);
    char *text;
    json_t *root =
        path && !file_read_text(&scratch, path, MEBIBYTE, &text) ? json_loads(text, 0, NULL) : NULL;
    struct peaks peaks = bench_record_peaks(root);
    json_decref(root);
    pool_free(&scratch);
    return *peaks.date.text ? peaks : (struct peaks){0};
}

void bench_store_save(const struct device *device, const struct peaks *peaks,
                      struct findings *findings)
{
    struct pool scratch = {0};
    const char *path = record_path(&scratch, device);
    json_t *root = json_pack("{so}", "device", json_text(device_identity(&scratch, device)));
    bench_add_json(root, peaks, *peaks->extra_date.text);
    if (*peaks->extra_date.text)
        json_object_set_new(root, "all_date", json_text(peaks->extra_date.text));
    const char *text = json_finish(&scratch, root);
    const char *failure = path ? file_write_deep(path, text, strlen(text)) : "HOME is not set";
    if (failure)
        findings_add(findings, "input-bench-not-saved", SEVERITY_WARNING,
                     (struct place){.file = path}, "the figures cannot be kept for later runs: %s",
                     failure);
    pool_free(&scratch);
}

static void append_if_measured(json_t *records, json_t *record)
{
    bool has_figure = false;
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++)
        has_figure |= number_at(record, peak_infos[peak].key) > 0;
    if (has_figure)
        json_array_append(records, record);
}

json_t *bench_records_read(const char *path, struct findings *findings)
{
    struct pool scratch = {0};
    json_error_t error = {0};
    char *text;
    const char *failure = file_read_text(&scratch, path, 16 * MEBIBYTE, &text);
    json_t *root = failure ? NULL : json_loads(text, 0, &error);
    json_t *results = json_object_get(root, "results");
    json_t *records = json_array();
    append_if_measured(records, root);
    for (size_t i = 0; i < json_array_size(results); i++)
        append_if_measured(records, json_array_get(results, i));
    if (!json_array_size(records)) {
        findings_input_error(findings, "input-bench-record",
                             (struct place){path, root ? 0 : (unsigned)MAX(error.line, 0)},
                             "there is nothing to compare with: %s",
                             failure ? failure
                             : root  ? "the file has no figures of bench"
                                     : pool_format(&scratch, "this is not JSON (%s)", error.text));
        findings_fix(findings, "make such a file with `clexplore bench --json > FILE`");
        json_decref(records);
        records = NULL;
    }
    json_decref(root);
    pool_free(&scratch);
    return records;
}

json_t *bench_records_find(json_t *records, const struct device *device)
{
    static const char *const keys[] = {"name", "platform", "host", "id"}; /* weightiest first */
    json_t *wanted = json_device(device);
    json_t *best = json_array_size(records) == 1 ? json_array_get(records, 0) : NULL;
    unsigned best_score = (1U << (COUNT_OF(keys) - 1)) - 1; /* all but the name */
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *theirs = json_object_get(json_array_get(records, i), "device");
        unsigned score = 0;
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            score = 2 * score + (unsigned)json_equal(json_object_get(theirs, keys[k]),
                                                     json_object_get(wanted, keys[k]));
        if (score > best_score) {
            best = json_array_get(records, i);
            best_score = score;
        }
    }
    json_decref(wanted);
    return best;
}
