#include "engine/session/session.h"

#include "core/experiment/experiment_file.h"

#include <stdlib.h>
#include <string.h>

#define LIVE_PAUSE (100 * MILLISECOND)
#define SCREEN_TIME_BUDGET (40 * MILLISECOND)

/* Where results are fed back, the runs are an animation's frames. */
#define ANIMATION_PAUSE (30 * MILLISECOND)
#define ANIMATION_TIME_BUDGET (5 * MILLISECOND)

static bool is_animated(const struct workspace *workspace)
{
    bool feeds = false;
    for (size_t i = 0; i < workspace->plan.buffer_count; i++)
        feeds |= workspace->plan.buffers[i].feed != NULL;
    return feeds && !workspace->is_stale;
}

static void notify(const struct workspace *workspace)
{
    workspace->changed(workspace->context);
}

static void gather_findings(struct workspace *workspace)
{
    struct runner *runner = workspace->runner;
    struct findings *all = &workspace->findings;
    findings_free(all);
    plan_free(&workspace->plan);
    findings_merge(all, &workspace->reload_findings);
    if (!runner)
        return;
    struct findings resolved = {0};
    bool is_settled = workspace->seen_attempt == runner->attempt_serial && runner->attempt_serial;
    workspace->plan = runner_resolve(runner, &workspace->experiment, &resolved);
    if (workspace->comparison && !workspace->comparison->busy) /* it has run on this device too */
        comparison_findings(workspace->comparison, all);
    else if (is_settled)
        findings_merge(all, &runner->findings);
    else if (runner->latest)
        findings_merge(all, &runner->latest->findings);
    /* A settled attempt has resolved it too. After a failed build the signatures are old, so only
     * what is wrong with an entry in itself still holds. */
    for (size_t i = resolved.count; runner->latest != runner->good && i-- > 0;) {
        const char *field = resolved.items[i].place.field;
        if (!field || resolved.items[i].kind != FINDING_INPUT || str_ends(field, ".kernel"))
            ARRAY_REMOVE(resolved.items, resolved.count, i);
    }
    if (!is_settled || runner->latest != runner->good)
        findings_merge(all, &resolved);
    findings_free(&resolved);
    if (workspace->checker && !workspace->checker->busy)
        findings_merge(all, &workspace->checker->findings);
    findings_sort(all);
}

static void start(struct workspace *workspace, bool build_only, bool force_build)
{
    struct run_options options = workspace->options;
    workspace_end_study(workspace);
    options.build_only = build_only;
    options.force_build = force_build;
    options.settings.wants_preview = workspace->is_stale;
    options.settings.is_fed = is_animated(workspace);
    if (options.settings.is_fed && workspace->is_live)
        options.settings.time_budget = MIN(options.settings.time_budget, ANIMATION_TIME_BUDGET);
    if (workspace->runner)
        runner_start(workspace->runner, &workspace->experiment, &options);
}

static bool is_inspecting(const struct workspace *workspace)
{
    return (workspace->checker && workspace->checker->busy) ||
           (workspace->sweep && workspace->sweep->busy) ||
           (workspace->comparison && workspace->comparison->busy);
}

static void run_live(void *context)
{
    struct workspace *workspace = context;
    if (workspace->is_live && workspace->runner && !workspace->runner->busy &&
        !is_inspecting(workspace))
        start(workspace, false, false);
}

static void on_runner(void *context)
{
    struct workspace *workspace = context;
    struct runner *runner = workspace->runner;
    if (runner->busy) {
        /* The form is wanted as soon as there is a signature, even if the kernel then never ends.
         */
        if (runner->good != workspace->seen_build)
            gather_findings(workspace);
        workspace->seen_build = runner->good;
        notify(workspace);
        return;
    }
    workspace->seen_attempt = runner->attempt_serial;
    if (runner->outcome_is_current)
        workspace_note_outcome(workspace);
    else if (!runner->options.build_only)
        workspace->is_stale = true;
    gather_findings(workspace);
    if (workspace->wants_check && runner_has_launched(runner))
        workspace_check(workspace);
    workspace->wants_check = false;
    /* After a crash or a hang, live mode waits for the next change: one message, not a stream. */
    if (runner->outcome_is_current)
        loop_after(workspace->inventory->loop,
                   is_animated(workspace) ? ANIMATION_PAUSE : LIVE_PAUSE, run_live, workspace);
    notify(workspace);
}

static void on_inspection(void *context)
{
    struct workspace *workspace = context;
    if (!is_inspecting(workspace)) {
        gather_findings(workspace);
        loop_after(workspace->inventory->loop, LIVE_PAUSE, run_live, workspace);
    }
    notify(workspace);
}

bool workspace_end_study(struct workspace *workspace)
{
    bool had_one = workspace->study;
    study_free(workspace->study);
    workspace->study = NULL;
    return had_one;
}

struct study *workspace_study(struct workspace *workspace, size_t step)
{
    if (workspace->study && workspace->study->step == step)
        return workspace->study;
    workspace_end_study(workspace);
    workspace->is_live = false;
    if (step < workspace->plan.step_count)
        workspace->study = study_open(workspace->inventory, workspace->runner->device,
                                      &workspace->experiment, &workspace->plan, step,
                                      &workspace->options, workspace->changed, workspace->context);
    return workspace->study;
}

static void drop_inspections(struct workspace *workspace)
{
    workspace_end_study(workspace);
    checker_free(workspace->checker);
    comparison_free(workspace->comparison);
    sweep_free(workspace->sweep);
    workspace->sweep = NULL;
    workspace->checker = NULL;
    workspace->comparison = NULL;
}

static void forget_results(struct workspace *workspace)
{
    drop_inspections(workspace);
    workspace->is_stale = true;
    workspace->seen_attempt = 0;
    workspace->wants_check = false;
}

/* Without live mode an edit is only built, so that the form follows the defines and the kernel. */
static void after_edit(struct workspace *workspace)
{
    const struct runner *runner = workspace->runner;
    bool run_was_asked_for = runner && runner->busy && !runner->options.build_only;
    forget_results(workspace);
    start(workspace, !workspace->is_live && !run_was_asked_for, false);
    gather_findings(workspace);
}

static void history_clear(struct history *history)
{
    while (history->count)
        experiment_free(&history->items[--history->count]);
}

static void history_push(struct history *history, struct experiment experiment)
{
    if (history->count == WORKSPACE_UNDO_DEPTH) {
        experiment_free(&history->items[0]);
        ARRAY_REMOVE(history->items, history->count, 0);
    }
    history->items[history->count++] = experiment;
}

void workspace_commit(struct workspace *workspace, struct experiment *edited)
{
    if (experiment_equal(edited, &workspace->experiment)) {
        experiment_free(edited);
        return;
    }
    history_push(&workspace->undo, workspace->experiment);
    history_clear(&workspace->redo);
    workspace->experiment = *edited;
    *edited = (struct experiment){0};
    after_edit(workspace);
}

static bool travel(struct workspace *workspace, struct history *from, struct history *to)
{
    if (!from->count)
        return false;
    history_push(to, workspace->experiment);
    workspace->experiment = from->items[--from->count];
    after_edit(workspace);
    return true;
}

bool workspace_undo(struct workspace *workspace)
{
    return travel(workspace, &workspace->undo, &workspace->redo);
}

bool workspace_redo(struct workspace *workspace)
{
    return travel(workspace, &workspace->redo, &workspace->undo);
}

static void reload_experiment(struct workspace *workspace)
{
    struct experiment loaded;
    findings_free(&workspace->reload_findings);
    bool readable =
        experiment_load(workspace->experiment.path, &loaded, &workspace->reload_findings);
    if (readable && !experiment_equal(&loaded, &workspace->saved)) {
        workspace->notice = workspace_is_edited(workspace)
                                ? "The experiment's file changed and was read again; {undo} brings "
                                  "back your own edits."
                                : "The experiment's file changed and was read again.";
        experiment_free(&workspace->saved);
        workspace->saved = experiment_copy(&loaded);
        workspace_commit(workspace, &loaded);
    }
    experiment_free(&loaded);
}

void workspace_on_files_changed(struct workspace *workspace)
{
    if (workspace->experiment_file_changed && workspace->experiment.path)
        reload_experiment(workspace);
    workspace->file_changed = workspace->experiment_file_changed = false;
    forget_results(workspace);
    start(workspace, false, false);
    gather_findings(workspace);
    notify(workspace);
}

struct workspace *workspace_open(struct inventory *inventory, struct experiment *experiment,
                                 const struct run_options *options, loop_callback *changed,
                                 void *context)
{
    struct workspace *workspace = xcalloc(1, sizeof *workspace);
    workspace->experiment = *experiment;
    workspace->saved = experiment_copy(experiment);
    *experiment = (struct experiment){0};
    workspace->inventory = inventory;
    workspace->options = *options;
    workspace->options.tolerate_unused = true; /* renaming an argument must not stop the runs */
    workspace->options.settings.time_budget =
        MIN(options->settings.time_budget, SCREEN_TIME_BUDGET);
    workspace->changed = changed;
    workspace->context = context;
    workspace->is_stale = true;
    workspace_watch(workspace);
    return workspace;
}

void workspace_free(struct workspace *workspace)
{
    if (!workspace)
        return;
    loop_cancel(workspace->inventory->loop, run_live, workspace);
    loop_cancel(workspace->inventory->loop, workspace_watch, workspace);
    drop_inspections(workspace);
    runner_free(workspace->runner);
    history_clear(&workspace->undo);
    history_clear(&workspace->redo);
    experiment_free(&workspace->experiment);
    experiment_free(&workspace->saved);
    plan_free(&workspace->plan);
    findings_free(&workspace->findings);
    findings_free(&workspace->reload_findings);
    pool_free(&workspace->watch_pool);
    free(workspace);
}

void workspace_use_device(struct workspace *workspace, const struct device *device)
{
    bool wanted_check = workspace->wants_check;
    forget_results(workspace);
    workspace->wants_check = wanted_check;
    runner_free(workspace->runner);
    workspace->runner = runner_create(workspace->inventory, device, NULL, on_runner, workspace);
    workspace->seen_build = NULL;
    start(workspace, false, false);
    gather_findings(workspace);
}

void workspace_run(struct workspace *workspace)
{
    comparison_free(workspace->comparison); /* its findings would hide those of this run */
    workspace->comparison = NULL;
    start(workspace, false, false);
}

void workspace_rebuild(struct workspace *workspace)
{
    bool starts_afresh = is_animated(workspace);
    workspace->is_stale |= starts_afresh;
    start(workspace, !workspace->is_live && !starts_afresh, true);
}

void workspace_set_live(struct workspace *workspace, bool live)
{
    workspace->is_live = live;
    run_live(workspace);
}

void workspace_check(struct workspace *workspace)
{
    struct runner *runner = workspace->runner;
    if (!runner || !runner_has_launched(runner) ||
        runner->busy) { /* the check takes its sizes from a run */
        workspace->wants_check = true;
        if (runner && (!runner->busy || runner->options.build_only))
            workspace_run(workspace);
        return;
    }
    checker_free(workspace->checker);
    workspace->checker = checker_start(runner, &workspace->experiment, on_inspection, workspace);
}

void workspace_compare(struct workspace *workspace)
{
    comparison_free(workspace->comparison);
    workspace->comparison = comparison_start(workspace->inventory, &workspace->experiment,
                                             &workspace->options, on_inspection, workspace);
}

void workspace_sweep(struct workspace *workspace, const struct strings *over)
{
    struct run_options options = workspace->options;
    options.tolerate_unused = false; /* or a misspelt key would sweep nothing */
    sweep_free(workspace->sweep);
    workspace->sweep =
        workspace->runner
            ? sweep_start(workspace->inventory, workspace->runner->device, &workspace->experiment,
                          over, &options, on_inspection, workspace)
            : NULL;
}

bool workspace_cancel(struct workspace *workspace)
{
    bool was_running = workspace->runner && workspace->runner->busy;
    bool was_working = was_running || workspace->is_live || is_inspecting(workspace);
    was_working |= workspace_end_study(workspace);
    if (workspace->sweep)
        sweep_stop(workspace->sweep);
    if (is_inspecting(workspace))
        drop_inspections(workspace);
    if (was_running)
        runner_cancel(workspace->runner);
    workspace->is_live = workspace->wants_check = false;
    gather_findings(workspace);
    return was_working;
}

const char *workspace_activity(struct pool *pool, const struct workspace *workspace)
{
    const struct runner *runner = workspace->runner;
    if (workspace->checker && workspace->checker->busy)
        return "checking under Oclgrind";
    if (workspace->sweep && workspace->sweep->busy)
        return "sweeping";
    if (workspace->comparison && workspace->comparison->busy)
        return pool_format(pool, "running on device %zu of %zu",
                           MAX(workspace->comparison->runner_count, 1),
                           workspace->inventory->devices.count);
    if (workspace->study && workspace->study->runner->busy)
        return "running work-groups";
    if (!runner || !runner->busy)
        return NULL;
    const struct progress *progress = &runner->progress;
    if (phase_runs_kernel(progress->phase) && progress->step < workspace->plan.step_count)
        return pool_format(pool, "%s %s", phase_name(progress->phase),
                           plan_step_name(&workspace->plan.steps[progress->step]));
    return progress->fraction > 0 ? pool_format(pool, "%s %.0f%%", phase_name(progress->phase),
                                                100 * progress->fraction)
                                  : phase_name(progress->phase);
}

const struct outcome *workspace_buffers(const struct workspace *workspace)
{
    const struct runner *runner = workspace->runner;
    if (workspace->study && study_outcome(workspace->study))
        return study_outcome(workspace->study);
    return !runner ? NULL : runner_preview(runner) ? runner_preview(runner) : runner->outcome;
}

bool workspace_buffers_are_stale(const struct workspace *workspace)
{
    const struct runner *runner = workspace->runner;
    return workspace->is_stale && !(workspace->study && study_outcome(workspace->study)) &&
           !(runner && runner_preview(runner) && !runner->superseded);
}

bool workspace_is_edited(const struct workspace *workspace)
{
    return !experiment_equal(&workspace->experiment, &workspace->saved);
}

/* Earlier states move to the new file too, so that undoing past a save still saves to it. */
static void move_history(struct history *history, const struct experiment *saved)
{
    for (size_t i = 0; i < history->count; i++) {
        experiment_move(&history->items[i], saved->path);
        experiment_set(&history->items[i], EXPERIMENT_KEY("source"),
                       experiment_get(saved, EXPERIMENT_KEY("source")));
    }
}

bool workspace_save(struct workspace *workspace, const char *path, struct findings *findings)
{
    if (!runner_save(workspace->runner, &workspace->experiment, path, findings))
        return false;
    move_history(&workspace->undo, &workspace->experiment);
    move_history(&workspace->redo, &workspace->experiment);
    experiment_free(&workspace->saved);
    workspace->saved = experiment_copy(&workspace->experiment);
    findings_free(&workspace->reload_findings);
    workspace->watched_count = 0; /* our own write is no change from outside */
    /* The source may now be a copy, and the step have a name. A result that was current stays so.
     */
    start(workspace, workspace->is_stale && !workspace->is_live, false);
    gather_findings(workspace);
    return true;
}
