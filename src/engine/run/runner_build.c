#include "engine/run/runner_parts.h"

#include "base/path.h"
#include "core/compile/repair.h"
#include "core/compile/source_file.h"

#include <stdlib.h>
#include <string.h>

void compilation_free(struct compilation *compilation)
{
    if (!compilation)
        return;
    source_free(&compilation->source);
    outline_free(&compilation->outline);
    program_free(&compilation->program);
    findings_free(&compilation->findings);
    pool_free(&compilation->pool);
    free(compilation);
}

static void send_build(struct runner *runner)
{
    struct compilation *compilation = runner->building;
    source_free(&compilation->source);
    outline_free(&compilation->outline);
    program_free(&compilation->program);
    findings_free(&compilation->findings);
    struct guessed_macros all = {0};
    for (size_t i = 0; i < compilation->macros.count; i++)
        *POOL_APPEND(&compilation->pool, all.items, all.count) = compilation->macros.items[i];
    for (size_t i = 0; i < compilation->repairs.count; i++)
        *POOL_APPEND(&compilation->pool, all.items, all.count) = compilation->repairs.items[i];
    source_load(&runner->experiment, &all, &compilation->source, &compilation->findings);
    compilation->outline = outline_scan(compilation->source.text, device_macros(runner->device));

    struct pool scratch = {0};
    struct wire request = {0};
    const char *folder =
        path_folder(&scratch, path_absolute(&scratch, compilation->source.files[0].path));
    wire_build_request(&request,
                       &(struct build_request){runner->device->index, compilation->source.text,
                                               compilation->source.options, folder});
    runner->worker_has_program = false;
    runner->progress.phase = PHASE_BUILD;
    runner_send(runner, MESSAGE_BUILD, &request, -1);
    pool_free(&scratch);
}

static void go_on(struct runner *runner)
{
    findings_merge(&runner->gathered, &runner->latest->findings);
    if (runner->latest != runner->good) {
        runner->failed_stage =
            str_starts(runner->latest->program.failed_call, "clCreateCo") ? "context" : "build";
        runner->output = "";
    }
    if (runner->latest == runner->good && !runner->superseded)
        runner_launch(runner);
    else
        runner_finish(runner);
}

void runner_build(struct runner *runner)
{
    findings_free(&runner->gathered);
    source_free(&runner->source);
    if (!source_load(&runner->experiment, &(struct guessed_macros){0}, &runner->source,
                     &runner->gathered)) {
        runner_finish(runner);
        return;
    }
    const char *parts[] = {runner->source.text, runner->source.options,
                           runner->source.files[0].path};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = str_hash(key, parts[i], strlen(parts[i]) + 1);
    const struct compilation *latest = runner->latest;
    bool same = latest && latest->key == key;
    if (same && !runner->options.force_build &&
        (runner->worker_has_program || latest != runner->good)) {
        go_on(runner);
        return;
    }
    runner->options.force_build = false;
    struct compilation *next = xcalloc(1, sizeof *next);
    next->key = key;
    for (size_t i = 0; same && i < latest->macros.count; i++) {
        const struct guessed_macro *macro = &latest->macros.items[i];
        *POOL_APPEND(&next->pool, next->macros.items, next->macros.count) = (struct guessed_macro){
            pool_text(&next->pool, macro->name), pool_text(&next->pool, macro->value), macro->line,
            pool_text_or_null(&next->pool, macro->file)};
    }
    if (!same)
        runner_forget_growths(runner);
    runner->building = next;
    send_build(runner);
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

static void adopt(struct runner *runner, struct compilation *compilation)
{
    struct compilation *old_latest = runner->latest;
    struct compilation *old_good = runner->good;
    runner->building = NULL;
    runner->latest = compilation;
    runner->worker_has_program =
        compilation->program.status == CL_SUCCESS && compilation->program.kernel_count;
    if (runner->worker_has_program)
        runner->good = compilation;
    if (old_good != runner->good)
        compilation_free(old_good);
    if (old_latest != old_good)
        compilation_free(old_latest);
}

void runner_on_built(struct runner *runner, struct wire *reply)
{
    struct compilation *compilation = runner->building;
    wire_program(reply, &compilation->program);
    if (reply->failed)
        return;
    struct build build = {&compilation->source, &compilation->outline, &compilation->program,
                          runner->device, &runner->inventory->devices};
    compilation->log = buildlog_translate(&compilation->pool, &build, &compilation->findings);
    if (compilation->program.status != CL_SUCCESS &&
        (buildlog_guess_macros(&compilation->pool, &build, &compilation->findings,
                               &compilation->macros) ||
         repairs_find(&compilation->pool, &compilation->findings, &compilation->repairs))) {
        send_build(runner);
        return;
    }
    buildlog_explain(&build, &compilation->findings);
    report_guessed_macros(compilation);
    repairs_report(&compilation->repairs, &compilation->findings);
    adopt(runner, compilation);
    go_on(runner);
}
