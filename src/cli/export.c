#include "cli/console.h"

#include "base/path.h"
#include "engine/export/export.h"
#include "engine/platform/system.h"

/* NULL after a finding. */
static const char *output_folder(struct console *console)
{
    const char *folder = options_get(console->options, OPTION_OUTPUT);
    if (!console_wants_one_device(console, "an export is made from a run on one device"))
        return NULL;
    if (!folder) {
        findings_input_error(&console->findings, "input-missing-argument", NOWHERE,
                             "export needs -o DIR, the folder to write");
        findings_fix(&console->findings, "add `-o my-host`");
        return NULL;
    }
    folder = path_expand_home(&console->pool, folder);
    return export_check_folder(folder, &console->findings) ? folder : NULL;
}

/* Returns the files that were written. */
static struct strings run_and_write(struct console *console, const struct device *device,
                                    const char *folder)
{
    struct findings *findings = &console->findings;
    struct strings files = {0};
    struct run_options options = console->options->run;
    options.settings.passes = 0; /* no time is reported */
    struct runner *runner = runner_create(console_job_owner(console), device, NULL);
    runner_start(runner, &console->experiment, &options);
    bool has_ended = console_await_job(console, runner_job(runner));
    /* A kernel that gives wrong values is worth exporting too, so here that is no failure. */
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].kind == FINDING_MISMATCH &&
            findings->items[i].severity == SEVERITY_ERROR)
            findings->items[i].severity = SEVERITY_WARNING;
    }
    console->lacks_device = runner_attempt(runner).lacks_device;
    if (has_ended && !findings_first_error(findings))
        export_write(&console->pool, runner, folder, &files, findings);
    job_free(runner_job(runner));
    return files;
}

static void report(struct console *console, const char *folder, const struct strings *files)
{
    findings_sort(&console->findings);
    json_t *paths = json_array();
    for (size_t i = 0; i < files->count; i++)
        json_array_append_new(paths, json_text(files->items[i]));
    if (files->count && !console->json)
        console_print(stdout, "%s\n\nTo build and run it: make -C %s run\n",
                      strings_join(&console->pool, files, "\n"),
                      system_quote(&console->pool, folder));
    console_report(console, json_pack("{sb so}", "ok", files->count > 0, "files", paths));
}

int cli_export(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    const char *folder = output_folder(&console);
    const struct device *device =
        folder && console_open_experiment(&console) ? console_choose_device(&console) : NULL;
    struct strings files = device ? run_and_write(&console, device, folder) : (struct strings){0};
    if (console_finish_waiting(&console))
        report(&console, folder, &files);
    return console_close(&console, console_exit_code(&console));
}
