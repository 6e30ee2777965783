#include "engine/run/compilation.h"

#include "base/path.h"
#include "core/compile/repair.h"
#include "core/compile/source_file.h"

#include <stdlib.h>
#include <string.h>

uint64_t compilation_key(const struct source *source)
{
    const char *parts[] = {source->text, source->options, source->files[0].path};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = str_hash(key, parts[i], strlen(parts[i]) + 1);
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
    pool_free(&compilation->pool);
    free(compilation);
}

struct wire compilation_request(struct compilation *compilation,
                                const struct experiment *experiment, const struct device *device)
{
    forget_try(compilation);
    struct guessed_macros all = {0};
    for (size_t i = 0; i < compilation->macros.count; i++)
        *POOL_APPEND(&compilation->pool, all.items, all.count) = compilation->macros.items[i];
    for (size_t i = 0; i < compilation->repairs.count; i++)
        *POOL_APPEND(&compilation->pool, all.items, all.count) = compilation->repairs.items[i];
    source_load(experiment, &all, &compilation->source, &compilation->findings);
    compilation->outline = outline_scan(compilation->source.text, device_macros(device));

    struct pool *pool = &compilation->pool;
    struct wire request = {0};
    const char *folder = path_folder(pool, path_absolute(pool, compilation->source.files[0].path));
    wire_build_request(&request, &(struct build_request){device->index, compilation->source.text,
                                                         compilation->source.options, folder});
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

bool compilation_conclude(struct compilation *compilation, const struct device *device,
                          const struct devices *devices)
{
    struct build build = {&compilation->source, &compilation->outline, &compilation->program,
                          device, devices};
    compilation->log = buildlog_translate(&compilation->pool, &build, &compilation->findings);
    if (compilation->program.status != CL_SUCCESS &&
        (buildlog_guess_macros(&compilation->pool, &build, &compilation->findings,
                               &compilation->macros) ||
         repairs_find(&compilation->pool, &compilation->findings, &compilation->repairs)))
        return false;
    buildlog_explain(&build, &compilation->findings);
    report_guessed_macros(compilation);
    repairs_report(&compilation->repairs, &compilation->findings);
    return true;
}
