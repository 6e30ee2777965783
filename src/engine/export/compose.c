/* Names what the exported program holds, and gathers its files. */
#include "engine/export/export_parts.h"

#include "base/file.h"
#include "base/path.h"
#include "core/clc/directive.h"
#include "core/clc/lexer.h"
#include "core/compile/source_file.h"

#include <string.h>

static void give_names(struct exporter *exporter)
{
    struct pool *pool = exporter->pool;
    const struct plan *plan = exporter->input->plan;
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
    while (strstr(exporter->input->source->text, exporter->main_name))
        exporter->main_name = pool_format(pool, "%s_", exporter->main_name);
}

/* The text that the run compiled, with a better name for main. */
static void add_kernel(struct exporter *exporter)
{
    const struct export_input *input = exporter->input;
    const char *text = input->source->text;
    struct strbuf out = {0};
    if (strings_has(&exporter->kernels, MAIN_STAND_IN))
        c_comment(&out, 0, "Compilers refuse a kernel named main, so it is %s here.",
                  exporter->main_name);
    if (strstr(text, "cl_khr_fp64") && !device_has(input->device, FEATURE_DOUBLES))
        strbuf_add(&out, "/* The types in host.c are those of a device without doubles. */\n"
                         "#undef cl_khr_fp64\n");
    lexer_rename(&out, text, text + strlen(text), MAIN_STAND_IN, exporter->main_name);
    export_add_text(exporter, "kernel.cl", strbuf_finish(&out, exporter->pool));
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
            file_read_text(pool, path_join(pool, folder, name), SOURCE_SIZE_LIMIT, &header))
            continue;
        strings_add(pool, copied, name);
        export_add_text(exporter, path_join(pool, "include", name), header);
        add_named_files(exporter, header, folder, path_folder(pool, name), copied);
    }
}

/* Headers are already inside the text, except those of `#include MACRO`, which the compiler found
 * beside the source. */
static void add_computed_headers(struct exporter *exporter, struct findings *findings)
{
    const struct source *source = exporter->input->source;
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
                 "a macro names a header here, and the export could not tell which");
    findings_fix(findings, "copy that header into a folder named include, beside kernel.cl");
}

struct export_files export_compose(struct pool *pool, const struct export_input *input,
                                   struct findings *findings)
{
    struct exporter exporter = {.input = input, .pool = pool, .options = input->source->options};
    give_names(&exporter);
    add_kernel(&exporter);
    add_computed_headers(&exporter, findings);
    for (size_t i = 0; i < input->plan->buffer_count; i++)
        export_buffer(&exporter, i);
    for (size_t i = 0; i < input->plan->step_count; i++)
        export_step(&exporter, i);
    export_host(&exporter);
    export_support(&exporter);
    struct strbuf *parts[] = {&exporter.types,   &exporter.params, &exporter.sizes,
                              &exporter.fills,   &exporter.sends,  &exporter.steps,
                              &exporter.fetches, &exporter.shows};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        strbuf_free(parts[i]);
    return exporter.files;
}
