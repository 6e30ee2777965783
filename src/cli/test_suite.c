#include "cli/test_suite.h"

#include "base/file.h"
#include "base/inifile.h"
#include "base/path.h"
#include "core/clc/name_map.h"
#include "core/experiment/experiment_file.h"
#include "engine/session/capture_index.h"

#include <string.h>

struct search {
    struct test_suite *suite;
    struct findings *findings;
    struct name_map seen; /* real paths, to whether they gave anything: links can form circles */
};

struct test_result *test_suite_add_result(struct test_suite *suite, const char *file)
{
    struct test_result *result = POOL_APPEND(&suite->pool, suite->results, suite->count);
    result->file = pool_text(&suite->pool, file);
    return result;
}

static struct findings *refuse(struct search *search, const char *path)
{
    return &test_suite_add_result(search->suite, path)->findings;
}

static void add_file(struct search *search, const char *path)
{
    struct pool *pool = &search->suite->pool;
    /* A link to an experiment finds its files beside the link, so it is another experiment. */
    const char *real =
        path_join(pool, path_absolute(pool, path_folder(pool, path)), path_name(path));
    if (name_map_add(pool, &search->seen, real, pool_copy(pool, &(bool){true}, 1, sizeof(bool))))
        strings_add(pool, &search->suite->files, pool_text(pool, path));
}

/* tox.ini is no test. But an experiment with a mistake must not be taken for such a file. */
static bool belongs_to_other_program(const char *path)
{
    struct pool scratch = {0};
    char *text;
    bool has_sections = false;
    bool has_ours = false;
    if (!file_read_text(&scratch, path, EXPERIMENT_SIZE_LIMIT, &text)) {
        struct inifile file = inifile_parse(&scratch, text, false);
        for (const struct ini_line *line = file.lines; line < file.lines + file.count; line++) {
            if (line->kind != INI_SECTION)
                continue;
            const char *word = pool_slice(&scratch, line->name, strcspn(line->name, " \t"));
            has_sections = true;
            for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++)
                has_ours |= str_distance(word, section_table[kind].name) <= strlen(word) / 5;
        }
        has_ours |= str_contains_nocase(text, ".cl\n");
    }
    pool_free(&scratch);
    return has_sections && !has_ours;
}

static void add_capture(struct search *search, const char *path)
{
    struct capture_index index;
    struct findings problems = {0};
    bool is_loaded = capture_index_load(path, &index, &problems);
    size_t kept = 0;
    for (size_t i = 0; is_loaded && i < index.count; i++) {
        const struct indexed_launch *launch = &index.launches[i];
        kept += launch->path != NULL;
        if (launch->path)
            add_file(search, launch->path);
        else if (launch->why_not_kept)
            findings_add(search->findings, "input-launch-not-kept", SEVERITY_WARNING,
                         (struct place){.file = path}, "launch %s of '%s' is not tested: %s",
                         units_count(launch->number).text, launch->kernel, launch->why_not_kept);
    }
    size_t mistakes = 0;
    for (size_t i = 0; i < index.mistakes.count; i++)
        mistakes += index.mistakes.items[i].severity != SEVERITY_NOTE &&
                    !finding_is(&index.mistakes.items[i], "launch-not-kept");
    if (is_loaded && mistakes) {
        findings_add(search->findings, "input-capture-has-mistakes", SEVERITY_WARNING,
                     (struct place){.file = path},
                     "the capture found %zu mistake%s in the host program, which a replay may not "
                     "show",
                     mistakes, plural(mistakes));
        findings_fix(search->findings, "open the folder in the explorer to see them");
    }
    if (is_loaded && !kept)
        findings_input_error(&problems, "input-no-tests", NOWHERE, "the capture %s kept no launch",
                             path);
    if (problems.count)
        findings_merge(refuse(search, path), &problems);
    findings_free(&problems);
    capture_index_free(&index);
}

/* Returns whether it gave an experiment or a result. */
static bool add_folder(struct search *search, const char *folder)
{
    struct pool *pool = &search->suite->pool;
    bool *gave_any = pool_alloc(pool, 1, sizeof *gave_any);
    const char *real = path_absolute(pool, folder);
    if (!name_map_add(pool, &search->seen, real, gave_any))
        return *(const bool *)name_map_get(&search->seen, real);
    if (capture_index_is_at(folder)) {
        add_capture(search, folder);
        return *gave_any = true;
    }
    struct strings names;
    const char *failure = file_list(pool, folder, &names);
    if (failure) {
        findings_input_error(refuse(search, folder), "input-cannot-read", NOWHERE,
                             "cannot read %s: %s", folder, failure);
        return *gave_any = true;
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *path = path_join(pool, folder, names.items[i]);
        if (names.items[i][0] == '.')
            continue;
        if (file_is_folder(path)) {
            *gave_any |= add_folder(search, path);
        } else if (experiment_file_named(path) && belongs_to_other_program(path)) {
            findings_add(search->findings, "input-not-a-test", SEVERITY_NOTE,
                         (struct place){.file = path},
                         "it is left out, since it has none of an experiment's sections");
        } else if (experiment_file_named(path)) {
            add_file(search, path);
            *gave_any = true;
        }
    }
    return *gave_any;
}

void test_suite_find(struct test_suite *suite, const struct strings *paths,
                     struct findings *findings)
{
    struct search search = {suite, findings};
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        if (!file_is_folder(path) && !capture_index_is_at(path)) {
            add_file(&search, path);
        } else if (!add_folder(&search, path)) {
            struct findings *own = refuse(&search, path);
            findings_input_error(own, "input-no-tests", NOWHERE,
                                 "there is no experiment (.ini) in or below %s", path);
            findings_fix(own,
                         "`clexplore run KERNEL.cl -s out.expect=… --save FILE.ini` makes one");
        }
    }
}

size_t test_suite_count(const struct test_suite *suite, enum test_verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < suite->count; i++)
        count += suite->results[i].verdict == verdict;
    return count;
}

void test_suite_free(struct test_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        findings_free(&suite->results[i].findings);
    pool_free(&suite->pool);
}
