/* Names what the exported program holds, and gathers its files. */
#include "engine/export/export_parts.h"

#include "base/file.h"
#include "base/path.h"
#include "core/clc/decode.h"
#include "core/compile/source_file.h"

#include <string.h>

static void add_text(struct exporter *exporter, const char *name, const char *text)
{
    *POOL_APPEND(exporter->pool, exporter->files, exporter->file_count) =
        (struct export_file){name, text, strlen(text)};
}

static void give_names(struct exporter *exporter)
{
    struct pool *pool = exporter->pool;
    const struct plan *plan = exporter->plan;
    struct strings buffers = {0};
    struct strings kernels = {0};
    struct strings steps = {0};
    exporter->buffers = pool_alloc(pool, plan->buffer_count, sizeof *exporter->buffers);
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const char *stem = c_stem(pool, &buffers, plan->buffers[i].name);
        exporter->buffers[i] = (struct host_buffer){&plan->buffers[i], stem, c_upper(pool, stem)};
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        strings_add(pool, &exporter->step_stems, c_stem(pool, &steps, plan_step_name(step)));
        if (strings_has(&exporter->kernels, step->kernel))
            continue;
        strings_add(pool, &exporter->kernels, step->kernel);
        strings_add(pool, &exporter->kernel_stems,
                    c_stem(pool, &kernels, kernel_shown_name(step->kernel)));
    }
    exporter->main_name = "main_kernel";
    while (strstr(exporter->source->text, exporter->main_name))
        exporter->main_name = pool_format(pool, "%s_", exporter->main_name);
}

/* The text that the run compiled, with a better name for main. */
static void add_kernel(struct exporter *exporter)
{
    const char *text = exporter->source->text;
    struct strbuf out = {0};
    if (strings_has(&exporter->kernels, MAIN_STAND_IN))
        c_comment(&out, 0, "Compilers refuse a kernel named main, so it is %s here.",
                  exporter->main_name);
    if (strstr(text, "cl_khr_fp64") && !device_has(exporter->outcome->device, FEATURE_DOUBLES))
        strbuf_add(&out, "/* The types in host.c are those of a device without doubles. */\n"
                         "#undef cl_khr_fp64\n");
    lexer_rename(&out, text, text + strlen(text), MAIN_STAND_IN, exporter->main_name);
    add_text(exporter, "kernel.cl", strbuf_finish(&out, exporter->pool));
}

static bool includes_by_macro(const char *text)
{
    for (struct code_line line = directive_begin(text); directive_next_line(&line);) {
        if (line.directive == DIRECTIVE_INCLUDE && char_starts_name(*line.operands))
            return true;
    }
    return false;
}

/* Copies each file in or below `folder` that a string in `text` names, and what those name. */
static void add_named_files(struct exporter *exporter, const char *text, const char *folder,
                            const char *below, struct strings *copied)
{
    struct pool *pool = exporter->pool;
    for (size_t length; *text; text += length) {
        enum lexeme kind;
        length = lexer_next(text, &kind);
        if (*text != '"' || length < 3)
            continue;
        const char *name = pool_slice(pool, text + 1, length - 2);
        while (str_starts(name, "./"))
            name += 2;
        if (file_exists(path_join(pool, folder, path_join(pool, below, name))))
            name = path_join(pool, below, name);
        char *header;
        if (*name == '/' || strstr(name, "..") || strings_has(copied, name) ||
            decode_source_file(pool, path_join(pool, folder, name), SOURCE_SIZE_LIMIT, &header))
            continue;
        strings_add(pool, copied, name);
        add_text(exporter, path_join(pool, "include", name), header);
        add_named_files(exporter, header, folder, path_folder(pool, name), copied);
    }
}

/* Headers are already inside the text, except those of `#include MACRO`, which the compiler found
 * beside the source. */
static void add_computed_headers(struct exporter *exporter, struct findings *findings)
{
    const struct source *source = exporter->source;
    struct strings copied = {0};
    if (!includes_by_macro(source->text))
        return;
    add_named_files(exporter, source->text, path_folder(exporter->pool, source->files[0].path), ".",
                    &copied);
    exporter->options =
        pool_format(exporter->pool, "-I include%s%s", *source->options ? " " : "", source->options);
    if (copied.count)
        return;
    findings_add(findings, "input-export-header-unknown", SEVERITY_WARNING,
                 (struct place){.file = source->files[0].path},
                 "an #include uses a macro, and the export could not find that header");
    findings_fix(findings, "copy that header into a folder named include, beside kernel.cl");
}

/* Adds a file of kernels/export/. A name that ends in .in is a pattern, and loses that ending. */
static bool add_bundled(struct exporter *exporter, const char *name, struct findings *findings)
{
    struct pool *pool = exporter->pool;
    const char *path = pool_format(pool, "%s/export/%s", path_bundled(pool, "kernels"), name);
    char *text;
    const char *failure = decode_source_file(pool, path, SOURCE_SIZE_LIMIT, &text);
    if (failure) {
        findings_input_error(findings, "input-cannot-read", NOWHERE, "cannot read %s: %s", path,
                             failure);
        findings_fix(findings, "this file is part of clexplore; install clexplore again");
    } else if (str_ends(name, ".in")) {
        add_text(exporter, path_stem(pool, name), template_fill(&exporter->values, text));
    } else {
        add_text(exporter, name, text);
    }
    return !failure;
}

bool export_compose(struct exporter *exporter, struct findings *findings)
{
    exporter->options = exporter->source->options;
    exporter->values.pool = exporter->pool;
    give_names(exporter);
    add_kernel(exporter);
    add_computed_headers(exporter, findings);
    for (size_t i = 0; i < exporter->plan->buffer_count; i++)
        export_buffer(exporter, i);
    walk_start(&exporter->walk, exporter->plan, NULL, NULL, findings);
    export_name_loops(exporter);
    for (size_t i = 0; i < exporter->plan->step_count; i++)
        export_step(exporter, i);
    export_schedule(exporter);
    walk_free(&exporter->walk);
    export_host_values(exporter);
    if (exporter->obstacle)
        return findings_input_error(findings, "input-cannot-export", NOWHERE,
                                    "nothing was exported, because an expression in a loop %s",
                                    exporter->obstacle);
    return add_bundled(exporter, "host.c.in", findings) &&
           add_bundled(exporter, "support.c.in", findings) &&
           add_bundled(exporter, "support.h", findings) &&
           add_bundled(exporter, "Makefile", findings);
}
