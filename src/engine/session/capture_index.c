#include "engine/session/capture_index.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/platform/system.h"

#include <jansson.h>
#include <string.h>

#define INDEX_NAME "capture.json"
#define INDEX_SIZE_LIMIT (64 * MEBIBYTE)
enum { NEWEST_FORMAT = 1 };

struct reader {
    struct capture_index *index;
    struct label within; /* "launches[3]." */
    const char *fault;   /* the first; or NULL */
};

static void fail(struct reader *reader, const char *key, const char *expected)
{
    if (!reader->fault)
        reader->fault = pool_format(&reader->index->pool, "%s%s must be %s", reader->within.text,
                                    key, expected);
}

/* NULL if it is null or left out. */
static const json_t *member(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static uint64_t read_count(struct reader *reader, const json_t *object, const char *key,
                           uint64_t otherwise)
{
    const json_t *value = member(object, key);
    if (json_is_number(value) && json_number_value(value) >= 0 && json_number_value(value) < 0x1p63)
        return (uint64_t)json_number_value(value);
    if (value)
        fail(reader, key, "a number from 0 up");
    return otherwise;
}

static const char *read_text(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *value = member(object, key);
    if (value && !json_is_string(value))
        fail(reader, key, "a text");
    return pool_text_or_null(&reader->index->pool, json_string_value(value));
}

static const char *require_text(struct reader *reader, const json_t *object, const char *key)
{
    const char *text = read_text(reader, object, key);
    if (!text)
        fail(reader, key, "a text");
    return text ? text : "";
}

static struct shape read_sizes(struct reader *reader, const json_t *object, const char *key)
{
    const json_t *list = member(object, key);
    struct shape shape = {(unsigned)MIN(json_array_size(list), 3), {1, 1, 1}};
    bool is_valid = !list || (json_is_array(list) && json_array_size(list) <= 3);
    for (size_t i = 0; i < shape.rank; i++) {
        const json_t *size = json_array_get(list, i);
        is_valid &= json_is_integer(size) && json_integer_value(size) >= 0;
        shape.extent[i] = (size_t)json_integer_value(size);
    }
    if (!is_valid)
        fail(reader, key, "a list of up to 3 sizes");
    return shape;
}

static void read_kernel(struct reader *reader, const json_t *object)
{
    struct capture_index *index = reader->index;
    struct indexed_kernel *kernel = POOL_APPEND(&index->pool, index->kernels, index->kernel_count);
    kernel->name = require_text(reader, object, "name");
    kernel->launches = read_count(reader, object, "launches", 0);
    kernel->kept = read_count(reader, object, "kept", 0);
    kernel->timed = read_count(reader, object, "timed", 0);
    kernel->mean_ns = read_count(reader, object, "mean_ns", NOT_TIMED);
    kernel->total_ns = read_count(reader, object, "total_ns", NOT_TIMED);
}

static void read_launch(struct reader *reader, const json_t *object)
{
    struct capture_index *index = reader->index;
    struct indexed_launch *launch = POOL_APPEND(&index->pool, index->launches, index->count);
    launch->kernel = require_text(reader, object, "kernel");
    if (!(launch->number = read_count(reader, object, "number", 0)))
        fail(reader, "number", "a number from 1 up");
    launch->global = read_sizes(reader, object, "global");
    launch->local = read_sizes(reader, object, "local");
    launch->time_ns = read_count(reader, object, "time_ns", NOT_TIMED);
    launch->why_not_kept = read_text(reader, object, "why_not_kept");
    launch->error = read_text(reader, object, "error");
    launch->is_unfinished = !launch->error && json_is_false(member(object, "finished"));
    const char *file = read_text(reader, object, "file");
    if (file && (!*file || *file == '/' || str_starts(file, "../") || strstr(file, "/../")))
        fail(reader, "file", "the name of a file in this folder");
    launch->path = file ? path_join(&index->pool, index->folder, file) : NULL;
}

static void read_mistake(struct reader *reader, const json_t *object)
{
    struct findings *mistakes = &reader->index->mistakes;
    const char *id = require_text(reader, object, "id");
    const char *severity_text = require_text(reader, object, "severity");
    enum severity severity = SEVERITY_ERROR;
    while (severity < SEVERITY_NOTE && !str_equal(severity_text, severity_name(severity)))
        severity++;
    /* A later release may know more kinds. */
    findings_add(mistakes, finding_kind_of(id) == FINDING_KIND_COUNT ? "input-host-mistake" : id,
                 severity,
                 (struct place){read_text(reader, object, "file"),
                                (unsigned)read_count(reader, object, "line", 0)},
                 "%s", require_text(reader, object, "message"));
    findings_suggest(mistakes, read_text(reader, object, "fix"));
}

static void read_list(struct reader *reader, const json_t *root, const char *key,
                      void (*read_item)(struct reader *, const json_t *))
{
    const json_t *list = member(root, key);
    if (!json_is_array(list) && (list || read_item == read_launch))
        fail(reader, key, "a list");
    for (size_t i = 0; i < json_array_size(list) && !reader->fault; i++) {
        reader->within = label_format("%s[%zu].", key, i);
        read_item(reader, json_array_get(list, i));
    }
    reader->within = (struct label){""};
}

static void read_program(struct reader *reader, const json_t *root)
{
    struct capture_index *index = reader->index;
    struct pool *pool = &index->pool;
    const json_t *command = member(root, "command");
    struct strings words = {0};
    for (size_t i = 0; i < json_array_size(command); i++) {
        const char *word = json_string_value(json_array_get(command, i));
        if (!word)
            fail(reader, "command", "a list of texts");
        strings_add(pool, &words, system_quote(pool, word ? word : ""));
    }
    index->command = words.count ? strings_join(pool, &words, " ") : "COMMAND";
    const char *signal = read_text(reader, root, "signal");
    uint64_t code = read_count(reader, root, "exit_code", UINT64_MAX);
    index->has_failed = signal || code;
    index->ending = signal ? pool_format(pool, "It was ended by %s", signal)
                    : code == UINT64_MAX
                        ? "It is not known how it ended"
                        : pool_format(pool, "It ended with exit code %u", (unsigned)code);
    index->launch_count = MAX(read_count(reader, root, "launch_count", 0), index->count);
}

static const char *index_path(struct pool *pool, const char *path)
{
    return str_equal(path_name(path), INDEX_NAME) ? path : path_join(pool, path, INDEX_NAME);
}

bool capture_index_is_at(const char *path)
{
    struct pool scratch = {0};
    bool exists = *path && file_exists(index_path(&scratch, path));
    pool_free(&scratch);
    return exists;
}

bool capture_index_load(const char *path, struct capture_index *out, struct findings *findings)
{
    *out = (struct capture_index){0};
    struct place place = {.file = index_path(&out->pool, path)};
    out->folder = path_folder(&out->pool, place.file);
    char *text;
    const char *failure = file_read_text(&out->pool, place.file, INDEX_SIZE_LIMIT, &text);
    if (failure)
        return findings_input_error(findings, "input-cannot-read", NOWHERE, "cannot read %s: %s",
                                    place.file, failure);
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    struct reader reader = {out, .fault = root ? NULL : error.text};
    place.line = root ? 0 : (unsigned)MAX(error.line, 0);
    uint64_t format = read_count(&reader, root, "format", NEWEST_FORMAT);
    read_list(&reader, root, "launches", read_launch);
    read_list(&reader, root, "kernels", read_kernel);
    read_list(&reader, root, "findings", read_mistake);
    read_program(&reader, root);
    json_decref(root);
    if (format > NEWEST_FORMAT) {
        findings_input_error(findings, "input-capture-too-new", place,
                             "a newer clexplore made this capture: its format is %s, and this one "
                             "reads %d",
                             units_count(format).text, NEWEST_FORMAT);
    } else if (reader.fault) {
        findings_input_error(findings, "input-capture-damaged", place,
                             "this list of launches is damaged: %s", reader.fault);
    } else {
        return true;
    }
    findings_fix(findings, "capture the program again, or open one of the .ini files beside it");
    return false;
}

void capture_index_free(struct capture_index *index)
{
    findings_free(&index->mistakes);
    pool_free(&index->pool);
    *index = (struct capture_index){0};
}

void capture_index_refuse(const char *path, struct findings *findings)
{
    struct capture_index index;
    if (capture_index_load(path, &index, findings)) {
        struct strings kept = {0};
        for (size_t i = 0; i < index.count; i++) {
            if (index.launches[i].path)
                strings_add(&index.pool, &kept, index.launches[i].path);
        }
        const char *folder = system_quote(&index.pool, index.folder);
        findings_input_error(findings, "input-is-capture", NOWHERE,
                             "%s is a capture with %zu kept launch%s, and not one experiment",
                             index.folder, kept.count, kept.count == 1 ? "" : "es");
        if (kept.count)
            findings_fix(findings,
                         "name one, such as %s; `clexplore test %s` runs all, and `clexplore %s` "
                         "lists them",
                         system_quote(&index.pool, kept.items[0]), folder, folder);
        else
            findings_fix(findings, "`clexplore %s` shows why none was kept", folder);
    }
    capture_index_free(&index);
}
