#include "engine/run/compilation.h"

#include "base/path.h"
#include "core/compile/language.h"
#include "core/compile/recursion.h"
#include "core/compile/repair.h"
#include "core/compile/source_file.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TYPE_TRIALS = 12 };

static const char *const languages[] = {"-cl-std=CL2.0", "-cl-std=CL3.0"};

uint64_t compilation_key(const struct source *source)
{
    const char *parts[] = {source->text, source->options, source->files[0].path};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = str_hash(key, parts[i], strlen(parts[i]) + 1);
    for (size_t i = 0; i < source->file_count; i++) { /* an edit around a string moves its places */
        if (source->files[i].held)
            key = str_hash(key, source->files[i].text, strlen(source->files[i].text));
    }
    return key;
}

struct compilation *compilation_create(uint64_t key, const struct compilation *earlier)
{
    struct compilation *next = xcalloc(1, sizeof *next);
    next->key = key;
    for (size_t i = 0; earlier && earlier->key == key && i < earlier->macros.count; i++) {
        const struct guessed_macro *macro = &earlier->macros.items[i];
        *POOL_APPEND(&next->pool, next->macros.items, next->macros.count) = (struct guessed_macro){
            pool_text(&next->pool, macro->name), pool_text(&next->pool, macro->value), macro->line,
            pool_text_or_null(&next->pool, macro->file)};
    }
    return next;
}

static void forget_try(struct compilation *compilation)
{
    source_free(&compilation->source);
    outline_free(&compilation->outline);
    program_free(&compilation->program);
    findings_free(&compilation->findings);
}

void compilation_free(struct compilation *compilation)
{
    if (!compilation)
        return;
    forget_try(compilation);
    compilation_free(compilation->before_trial);
    findings_free(&compilation->without_language);
    pool_free(&compilation->pool);
    free(compilation);
}

struct wire compilation_request(struct compilation *compilation,
                                const struct experiment *experiment, const struct device *device)
{
    forget_try(compilation);
    struct guessed_macros all = {.language = compilation->macros.language};
    for (size_t i = 0; i < compilation->macros.count; i++)
        *POOL_APPEND(&compilation->pool, all.items, all.count) = compilation->macros.items[i];
    for (size_t i = 0; i < compilation->repairs.count; i++)
        *POOL_APPEND(&compilation->pool, all.items, all.count) = compilation->repairs.items[i];
    source_load(experiment, &all, &compilation->source, &compilation->findings);

    struct pool *pool = &compilation->pool;
    struct wire request = {0};
    const char *folder = path_folder(pool, path_absolute(pool, compilation->source.files[0].path));
    wire_build_request(&request, &(struct build_request){
                                     device->index, compilation->source.text,
                                     compilation->source.options, folder, compilation->skips_macros,
                                     .binary_options = compilation->binary_options});
    return request;
}

static void report_guessed_macros(struct compilation *compilation)
{
    for (size_t i = 0; i < compilation->macros.count; i++) {
        const struct guessed_macro *macro = &compilation->macros.items[i];
        struct place place = {.file = macro->file,
                              .line = macro->line,
                              .field = address_text(&compilation->pool, DEFINE_KEY(macro->name))};
        findings_add(&compilation->findings, "guess-macro", SEVERITY_WARNING, place,
                     "%s is defined nowhere, so it was guessed to be %s", macro->name,
                     macro->value);
        findings_fix(&compilation->findings,
                     "if a host program passes it, set it with -D %s=%s or under defines",
                     macro->name, macro->value);
    }
}

static void report_guessed_language(struct compilation *compilation)
{
    const char *option = compilation->macros.language;
    const struct finding *error = findings_first_error(&compilation->without_language);
    if (!option || !error)
        return;
    struct place place = error->place;
    place.field = "experiment.options";
    findings_add(&compilation->findings, "guess-language", SEVERITY_WARNING, place,
                 "the option %s was guessed, because without it the compiler says: %s", option,
                 error->message);
    const char *edit = error->fix ? strstr(error->fix, "Write line") : NULL;
    findings_fix(&compilation->findings,
                 "if a host program passes it, set it with --options %s%s%s", option,
                 edit ? ". Or do without it. " : "", edit ? edit : "");
}

#define SWAP(type, member)                                                                         \
    do {                                                                                           \
        type held = a->member;                                                                     \
        a->member = b->member;                                                                     \
        b->member = held;                                                                          \
    } while (0)

static void swap_tries(struct compilation *a, struct compilation *b)
{
    SWAP(struct guessed_macros, macros);
    SWAP(struct guessed_macros, repairs);
    SWAP(struct source, source);
    SWAP(struct outline, outline);
    SWAP(struct program, program);
    SWAP(const char *, log);
    SWAP(struct findings, findings);
}

/* Puts the failed build aside, and goes on with a copy of its guesses. */
static void begin_trial(struct compilation *compilation)
{
    struct compilation *before = compilation->before_trial = compilation_create(0, NULL);
    swap_tries(compilation, before);
    compilation->macros.language = before->macros.language;
    for (size_t i = 0; i < before->macros.count; i++)
        *POOL_APPEND(&compilation->pool, compilation->macros.items, compilation->macros.count) =
            before->macros.items[i];
    for (size_t i = 0; i < before->repairs.count; i++)
        *POOL_APPEND(&compilation->pool, compilation->repairs.items, compilation->repairs.count) =
            before->repairs.items[i];
}

/* A failure without a line, as at linking, is no progress, although it is only one error. */
static bool has_helped(const struct compilation *trial, bool is_of_language)
{
    const struct findings *now = &trial->findings;
    if (trial->program.status == CL_SUCCESS)
        return true;
    bool has_compiler_error = false;
    for (size_t i = 0; i < now->count; i++) {
        const struct finding *finding = &now->items[i];
        if (!finding_is(finding, "build-compiler-error") || !finding->place.line)
            continue;
        if (is_of_language && language_may_help(finding->quote))
            return false;
        has_compiler_error = true;
    }
    return has_compiler_error && findings_count(now, SEVERITY_ERROR) <
                                     findings_count(&trial->before_trial->findings, SEVERITY_ERROR);
}

static void end_trial(struct compilation *compilation)
{
    struct compilation *before = compilation->before_trial;
    const char *option = compilation->macros.language;
    bool is_of_language = option != before->macros.language;
    if (!has_helped(compilation, is_of_language)) {
        swap_tries(compilation, before);
        const struct finding *error = findings_first_error(&before->findings);
        if (is_of_language && compilation->languages_tried == 1 && error)
            findings_add(&compilation->findings, "build-language-tried", SEVERITY_NOTE,
                         error->place, "on this device it does not build with %s either: %s",
                         option, error->message);
    } else if (is_of_language) {
        for (size_t i = 0; i < before->findings.count; i++) {
            if (language_may_help(before->findings.items[i].quote))
                findings_copy_one(&compilation->without_language, &before->findings.items[i]);
        }
    }
    compilation_free(before);
    compilation->before_trial = NULL;
}

static bool try_language(struct compilation *compilation, const struct build *build)
{
    if (compilation->languages_tried == COUNT_OF(languages) ||
        !language_can_be_tried(build, &compilation->findings))
        return false;
    begin_trial(compilation);
    compilation->macros.language = languages[compilation->languages_tried++];
    return true;
}

static bool try_other_type(struct compilation *compilation)
{
    struct pool *pool = &compilation->pool;
    struct guessed_macros others =
        buildlog_other_types(pool, &compilation->findings, &compilation->macros);
    for (size_t i = 0; i < others.count && compilation->types_tried.count < MOST_TYPE_TRIALS; i++) {
        const struct guessed_macro *other = &others.items[i];
        const char *setting = pool_format(pool, "%s=%s", other->name, other->value);
        if (strings_has(&compilation->types_tried, setting))
            continue;
        strings_add(pool, &compilation->types_tried, setting);
        begin_trial(compilation);
        for (size_t m = 0; m < compilation->macros.count; m++) {
            if (str_equal(compilation->macros.items[m].name, other->name))
                compilation->macros.items[m].value = other->value;
        }
        return true;
    }
    return false;
}

bool compilation_conclude(struct compilation *compilation, const struct device *device,
                          const struct devices *devices)
{
    compilation->outline = outline_scan(compilation->source.text, compilation->program.macros);
    recursion_report(&compilation->source, &compilation->outline, &compilation->findings);
    struct build build = {&compilation->source, &compilation->outline, &compilation->program,
                          device, devices};
    compilation->log = buildlog_translate(&compilation->pool, &build, &compilation->findings);
    if (compilation->program.status != CL_SUCCESS &&
        (buildlog_guess_macros(&compilation->pool, &build, &compilation->findings,
                               &compilation->macros) ||
         repairs_find(&compilation->pool, &compilation->findings, &compilation->repairs)))
        return false;
    if (compilation->before_trial)
        end_trial(compilation);
    if (compilation->program.status != CL_SUCCESS &&
        (try_language(compilation, &build) || try_other_type(compilation)))
        return false;
    buildlog_explain(&build, &compilation->findings);
    report_guessed_macros(compilation);
    report_guessed_language(compilation);
    repairs_report(&compilation->repairs, &compilation->findings);
    return true;
}

void compilation_report_unfinished(const struct compilation *compilation, struct findings *findings)
{
    /* The compiler has not told its macros, so this outline does without them. */
    struct outline outline = outline_scan(compilation->source.text, "");
    struct findings recursion = {0};
    recursion_report(&compilation->source, &outline, &recursion);
    if (recursion.count)
        findings_fix(findings, "remove the recursion on line %u, and try again",
                     recursion.items[0].place.line);
    findings_merge(findings, compilation->before_trial ? &compilation->before_trial->findings
                                                       : &compilation->findings);
    findings_merge(findings, &recursion);
    findings_free(&recursion);
    outline_free(&outline);
}
