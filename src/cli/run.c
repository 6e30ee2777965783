#include "cli/run_extras.h"
#include "cli/run_report.h"

#include "base/file.h"
#include "base/path.h"
#include "core/compile/source_file.h"
#include "core/datafile/data.h"
#include "core/datafile/trace.h"
#include "core/experiment/experiment_file.h"
#include "engine/jobs/checker.h"
#include "engine/jobs/comparison.h"
#include "engine/session/catalog.h"

#include <string.h>

struct session {
    struct console console;
    const struct options *options;
    struct experiment experiment;
    struct inventory *inventory;
    struct findings findings;
    struct pool pool;
    bool lacks_device;
};

static const struct plan_buffer *named_buffer(struct session *session, const struct plan *plan,
                                              const char *option, const char *name)
{
    const struct plan_buffer *buffer = plan_buffer(plan, name);
    if (buffer && plan_buffer_has_contents(buffer))
        return buffer;
    struct strings names = plan_buffer_names(&session->pool, plan);
    if (buffer)
        findings_input_error(&session->findings, "input-buffer-not-readable", NOWHERE,
                             "%s %s: the host cannot read %s", option, name,
                             buffer->count ? "__local memory" : "a NULL buffer");
    else
        findings_input_error(&session->findings, "input-unknown-buffer", NOWHERE,
                             "%s: there is no buffer named '%s'", option, name);
    findings_suggest(&session->findings, strings_suggest(&session->pool, &names, name));
    return NULL;
}

static bool is_code(const struct session *session, const struct source *source, const char *path)
{
    bool found = session->experiment.path && file_same(session->experiment.path, path);
    for (size_t i = 0; !found && i < source->file_count; i++)
        found = file_same(source->files[i].path, path);
    return found;
}

static void deliver_buffers(struct session *session, const struct runner *runner)
{
    const struct outcome *outcome = runner->outcome;
    const struct strings *printed = &session->options->given[OPTION_PRINT];
    const struct strings *dumped = &session->options->given[OPTION_DUMP];
    for (size_t i = 0; i < printed->count; i++)
        named_buffer(session, &outcome->plan, "--print", printed->items[i]);
    for (size_t i = 0; i < dumped->count; i++) {
        const char *sign = strchr(dumped->items[i], '=');
        const struct plan_buffer *buffer = named_buffer(
            session, &outcome->plan, "--dump",
            pool_slice(&session->pool, dumped->items[i], (size_t)(sign - dumped->items[i])));
        const char *path = path_expand_home(&session->pool, sign + 1);
        if (is_code(session, &runner->source, path))
            findings_input_error(&session->findings, "input-output-overwrites-input", NOWHERE,
                                 "--dump would overwrite %s, which this run is made from", path);
        else if (buffer)
            data_write(path, &buffer->type, &buffer->shape,
                       contents_view(buffer, outcome->memory.bytes).after, &session->findings);
    }
}

static void deliver_trace(struct session *session, const struct runner *runner, const char *path)
{
    const struct outcome *outcome = runner->outcome;
    if (is_code(session, &runner->source, path))
        findings_input_error(&session->findings, "input-output-overwrites-input", NOWHERE,
                             "--trace would overwrite %s, which this run is made from", path);
    else
        trace_write(path, runner->device->name, &outcome->plan, &outcome->result,
                    &session->findings);
}

/* What the options ask for beyond the run itself: --check, --print, --dump, --trace and --save. */
static void follow_up(struct session *session, struct runner *runner)
{
    if (options_get(session->options, OPTION_CHECK) && runner_has_launched(runner)) {
        struct checker *checker = checker_start(runner, &session->experiment, NULL, NULL);
        while (checker->busy && console_wait(&session->console, "checking with Oclgrind"))
            continue;
        findings_merge(&session->findings, &checker->findings);
        session->lacks_device |= checker->is_missing;
        checker_free(checker);
    }
    console_clear_progress(&session->console);
    if (session->console.interrupted_by)
        return;
    if (runner->outcome_is_current)
        deliver_buffers(session, runner);
    if (runner->outcome_is_current && options_get(session->options, OPTION_TRACE))
        deliver_trace(session, runner, options_get(session->options, OPTION_TRACE));
    const char *path = options_get(session->options, OPTION_SAVE);
    if (path && console_exit_code(&runner->findings, false) != EXIT_BAD_INPUT)
        runner_save(runner, &session->experiment, path, &session->findings);
}

static json_t *with_verdict(json_t *object, const struct findings *findings)
{
    json_object_set_new(object, "ok", json_boolean(!findings_first_error(findings)));
    return object;
}

static void run_on_one(struct session *session, const struct device *device)
{
    const struct strings *printed = &session->options->given[OPTION_PRINT];
    struct runner *runner = runner_create(session->inventory, device, NULL, NULL, NULL);
    runner_start(runner, &session->experiment, &session->options->run);
    while (runner->busy && console_wait(&session->console, phase_name(runner->progress.phase)))
        inventory_stop_idle_workers(session->inventory);
    findings_merge(&session->findings, &runner->findings);
    session->lacks_device = runner_lacks_device(runner);
    if (!session->console.interrupted_by)
        follow_up(session, runner);
    findings_sort(&session->findings);
    bool reports = console_finish_waiting(&session->console);
    if (reports && session->console.json) {
        console_print_json(with_verdict(run_extras_json(session->options, runner,
                                                        run_report_json(runner, printed)),
                                        &session->findings),
                           &session->findings);
    } else if (reports) {
        run_report_text(runner, printed);
        run_extras_text(session->options, runner);
        console_print_findings(stderr, &session->findings);
    }
    runner_free(runner);
}

static void report_all(struct session *session, const struct comparison *comparison)
{
    const struct strings *printed = &session->options->given[OPTION_PRINT];
    json_t *runs = json_array();
    for (size_t i = 0; i < comparison->runner_count; i++) {
        const struct runner *runner = comparison->runners[i];
        if (session->console.json) {
            json_t *run = with_verdict(
                run_extras_json(session->options, runner, run_report_json(runner, printed)),
                &runner->findings);
            json_object_set_new(run, "findings", json_findings(&runner->findings));
            json_array_append_new(runs, run);
        } else if (runner->outcome_is_current && (i == 0 || printed->count)) {
            run_report_text(runner, printed);
            run_extras_text(session->options, runner);
            putchar('\n');
        }
    }
    if (session->console.json) {
        console_print_json(
            with_verdict(json_pack("{sn sO}", "ok", "runs", runs), &session->findings),
            &session->findings);
    } else {
        struct strings table = comparison_table(&session->pool, comparison);
        console_print(stdout, "%s\n", strings_join(&session->pool, &table, "\n"));
        console_print_findings(stderr, &session->findings);
    }
    json_decref(runs);
}

static void run_on_all(struct session *session)
{
    struct comparison *comparison = comparison_start(session->inventory, &session->experiment,
                                                     &session->options->run, NULL, NULL);
    while (comparison->busy &&
           console_wait(&session->console,
                        label_format("running on device %zu of %zu", comparison->runner_count,
                                     session->inventory->devices.count)
                            .text))
        continue;
    if (!session->console.interrupted_by) {
        comparison_findings(comparison, &session->findings);
        follow_up(session, comparison->runners[0]);
        findings_sort(&session->findings);
    }
    if (console_finish_waiting(&session->console))
        report_all(session, comparison);
    comparison_free(comparison);
}

static bool check_outputs(struct session *session)
{
    const struct strings *dumped = &session->options->given[OPTION_DUMP];
    const char *saved = options_get(session->options, OPTION_SAVE);
    for (size_t i = 0; i < dumped->count; i++) {
        if (!strchr(dumped->items[i], '=') || str_ends(dumped->items[i], "="))
            return findings_input_error(
                &session->findings, "input-bad-dump", NOWHERE,
                "--dump takes BUFFER=FILE, such as out=result.npy, not '%s'", dumped->items[i]);
    }
    if (saved && file_exists(saved) && catalog_owns(saved))
        return findings_input_error(&session->findings, "input-save-over-bundled", NOWHERE,
                                    "--save %s: that file came with clexplore; choose another name",
                                    saved);
    return !saved || experiment_file_named(saved) ||
           findings_input_error(&session->findings, "input-experiment-suffix", NOWHERE,
                                "--save %s: an experiment's name must end in .ini", saved);
}

static void choose_and_run(struct session *session)
{
    const struct device *device =
        console_choose_device(&session->console, session->inventory, &session->findings);
    session->lacks_device = !device;
    if (session->console.interrupted_by)
        return;
    if (!device)
        console_print_failure(session->options, &session->findings);
    else if (options_want_all_devices(session->options))
        run_on_all(session);
    else
        run_on_one(session, device);
}

int cli_run(const struct options *options)
{
    struct session session = {.options = options};
    console_open(&session.console, options);
    if (check_outputs(&session) &&
        options_open_experiment(options, &session.experiment, &session.findings) &&
        source_is_readable(&session.experiment, &session.findings)) {
        session.inventory = inventory_start(session.console.loop, SEARCH_USUAL, NULL, NULL);
        choose_and_run(&session);
        inventory_free(session.inventory);
    } else {
        console_print_failure(options, &session.findings);
    }
    int code = console_exit_code(&session.findings, session.lacks_device);
    experiment_free(&session.experiment);
    findings_free(&session.findings);
    pool_free(&session.pool);
    return console_close(&session.console, code);
}
