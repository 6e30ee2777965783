#include "cli/console.h"

#include "base/path.h"
#include "core/compile/source_file.h"
#include "engine/export/export.h"
#include "engine/platform/system.h"

#include <string.h>

struct session {
    struct console console;
    const char *folder;
    struct experiment experiment;
    struct findings findings;
    struct strings files;
    struct pool pool;
    bool lacks_device;
};

static bool read_options(struct session *session, const struct options *options)
{
    const char *folder = options_get(options, OPTION_OUTPUT);
    if (options_want_all_devices(options))
        return findings_input_error(&session->findings, "input-needs-one-device", NOWHERE,
                                    "an export is made from a run on one device; name it with -d");
    if (!folder) {
        findings_input_error(&session->findings, "input-missing-argument", NOWHERE,
                             "export needs -o DIR, the folder to write");
        findings_fix(&session->findings, "add `-o my-host`");
        return false;
    }
    session->folder = path_expand_home(&session->pool, folder);
    return export_check_folder(session->folder, &session->findings);
}

/* A kernel that gives wrong values is worth exporting too, so here that is no failure. */
static void take_findings(struct session *session, const struct runner *runner)
{
    findings_merge(&session->findings, &runner->findings);
    for (size_t i = 0; i < session->findings.count; i++) {
        struct finding *finding = &session->findings.items[i];
        if (finding->kind == FINDING_MISMATCH && finding->severity == SEVERITY_ERROR)
            finding->severity = SEVERITY_WARNING;
    }
}

static void run_and_write(struct session *session, struct inventory *inventory)
{
    const struct options *options = session->console.options;
    const struct device *device =
        console_choose_device(&session->console, inventory, &session->findings);
    session->lacks_device = !device;
    if (!device)
        return;
    struct run_options run = options->run;
    run.settings.passes = 0; /* no time is reported */
    struct runner *runner = runner_create(inventory, device, NULL, NULL, NULL);
    runner_start(runner, &session->experiment, &run);
    while (runner->busy && console_wait(&session->console, phase_name(runner->progress.phase)))
        inventory_stop_idle_workers(inventory);
    take_findings(session, runner);
    session->lacks_device = runner_lacks_device(runner);
    if (!session->console.interrupted_by && !findings_first_error(&session->findings))
        export_write(&session->pool, runner, session->folder, &session->files, &session->findings);
    runner_free(runner);
}

static void report(struct session *session)
{
    const struct strings *files = &session->files;
    findings_sort(&session->findings);
    if (!files->count) {
        console_print_failure(session->console.options, &session->findings);
    } else if (session->console.json) {
        json_t *paths = json_array();
        for (size_t i = 0; i < files->count; i++)
            json_array_append_new(paths, json_text(files->items[i]));
        console_print_json(json_pack("{sb so}", "ok", true, "files", paths), &session->findings);
    } else {
        console_print(stdout, "%s\n\nTo build and run it: make -C %s run\n",
                      strings_join(&session->pool, files, "\n"),
                      system_quote(&session->pool, session->folder));
        console_print_findings(stderr, &session->findings);
    }
}

int cli_export(const struct options *options)
{
    struct session session = {0};
    console_open(&session.console, options);
    if (read_options(&session, options) &&
        options_open_experiment(options, &session.experiment, &session.findings) &&
        source_is_readable(&session.experiment, &session.findings)) {
        struct inventory *inventory =
            inventory_start(session.console.loop, SEARCH_USUAL, NULL, NULL);
        run_and_write(&session, inventory);
        inventory_free(inventory);
    }
    if (console_finish_waiting(&session.console))
        report(&session);
    int code = console_exit_code(&session.findings, session.lacks_device);
    experiment_free(&session.experiment);
    findings_free(&session.findings);
    pool_free(&session.pool);
    return console_close(&session.console, code);
}
