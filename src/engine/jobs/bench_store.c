#include "engine/jobs/bench_store.h"

#include "base/file.h"
#include "base/path.h"
#include "core/datafile/json.h"

#include <CL/cl.h>
#include <inttypes.h>
#include <string.h>

/* A file for each, so that machines that share a home folder do not overwrite each other's. */
static const char *record_path(struct pool *pool, const struct device *device)
{
    const char *name = device_identity(pool, device);
    return path_user_state(
        pool, pool_format(pool, "bench/%016" PRIx64 ".json", str_hash(0, name, strlen(name))));
}

struct peaks bench_store_load(const struct device *device)
{
    struct pool scratch = {0};
    struct peaks peaks = {0};
    const char *path = record_path(&scratch, device);
    char *text;
    json_t *root =
        path && !file_read_text(&scratch, path, MEBIBYTE, &text) ? json_loads(text, 0, NULL) : NULL;
    const char *date = json_string_value(json_object_get(root, "date"));
    for (enum peak peak = 0; date && peak < PEAK_COUNT; peak++)
        peaks.values[peak] = MAX(json_number_value(json_object_get(root, peak_infos[peak].key)), 0);
    peaks.date = label_format("%.10s", date ? date : "");
    json_decref(root);
    pool_free(&scratch);
    return peaks;
}

void bench_store_save(const struct device *device, const struct peaks *peaks,
                      struct findings *findings)
{
    struct pool scratch = {0};
    const char *path = record_path(&scratch, device);
    json_t *root = json_pack("{so ss}", "device", json_text(device_identity(&scratch, device)),
                             "date", peaks->date.text);
    json_add_peaks(root, peaks);
    const char *text = json_finish(&scratch, root);
    const char *failure = path ? file_write_deep(path, text, strlen(text)) : "HOME is not set";
    if (failure)
        findings_add(findings, "input-bench-not-saved", SEVERITY_WARNING,
                     (struct place){.file = path}, "the figures cannot be kept for later runs: %s",
                     failure);
    pool_free(&scratch);
}
