#include "engine/session/session.h"

#include "core/experiment/experiment_file.h"

#include <stdlib.h>
#include <string.h>

#define LIVE_PAUSE (100 * MILLISECOND)
#define SCREEN_TIME_BUDGET (40 * MILLISECOND)

/* Where results are fed back, the runs are an animation's frames. */
#define ANIMATION_PAUSE (30 * MILLISECOND)
#define ANIMATION_TIME_BUDGET (5 * MILLISECOND)

static bool is_animated(const struct session *session)
{
    bool feeds = false;
    for (size_t i = 0; i < session->plan.buffer_count; i++)
        feeds |= session->plan.buffers[i].feed != NULL;
    return feeds && !session->is_stale;
}

static void notify(const struct session *session)
{
    session->changed(session->context);
}

static void gather_findings(struct session *session)
{
    struct runner *runner = session->runner;
    struct findings *all = &session->findings;
    findings_free(all);
    plan_free(&session->plan);
    findings_merge(all, &session->reload_findings);
    if (!runner)
        return;
    struct findings resolved = {0};
    bool is_settled = session->seen_attempt == runner->attempt_serial && runner->attempt_serial;
    session->plan = runner_resolve(runner, &session->experiment, &resolved);
    if (session->comparison && !session->comparison->busy) /* it has run on this device too */
        comparison_findings(session->comparison, all);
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
    if (session->checker && !session->checker->busy)
        findings_merge(all, &session->checker->findings);
    findings_sort(all);
}

static void start(struct session *session, bool build_only, bool force_build)
{
    struct run_options options = session->options;
    session_end_group_stepper(session);
    options.build_only = build_only;
    options.force_build = force_build;
    options.settings.wants_preview = session->is_stale;
    options.settings.is_fed = is_animated(session);
    if (options.settings.is_fed && session->is_live)
        options.settings.time_budget = MIN(options.settings.time_budget, ANIMATION_TIME_BUDGET);
    if (session->runner)
        runner_start(session->runner, &session->experiment, &options);
}

static bool is_inspecting(const struct session *session)
{
    return (session->checker && session->checker->busy) ||
           (session->sweep && session->sweep->busy) ||
           (session->comparison && session->comparison->busy);
}

static void run_live(void *context)
{
    struct session *session = context;
    if (session->is_live && session->runner && !session->runner->busy && !is_inspecting(session))
        start(session, false, false);
}

static void on_runner(void *context)
{
    struct session *session = context;
    struct runner *runner = session->runner;
    if (runner->busy) {
        /* The form is wanted as soon as there is a signature, even if the kernel then never ends.
         */
        if (runner->good != session->seen_build)
            gather_findings(session);
        session->seen_build = runner->good;
        notify(session);
        return;
    }
    session->seen_attempt = runner->attempt_serial;
    if (runner->outcome_is_current)
        session_note_outcome(session);
    else if (!runner->options.build_only)
        session->is_stale = true;
    gather_findings(session);
    if (session->wants_check && runner_has_launched(runner))
        session_check(session);
    session->wants_check = false;
    /* After a crash or a hang, live mode waits for the next change: one message, not a stream. */
    if (runner->outcome_is_current)
        loop_after(session->inventory->loop, is_animated(session) ? ANIMATION_PAUSE : LIVE_PAUSE,
                   run_live, session);
    notify(session);
}

static void on_inspection(void *context)
{
    struct session *session = context;
    if (!is_inspecting(session)) {
        gather_findings(session);
        loop_after(session->inventory->loop, LIVE_PAUSE, run_live, session);
    }
    notify(session);
}

bool session_end_group_stepper(struct session *session)
{
    bool had_one = session->stepper;
    group_stepper_free(session->stepper);
    session->stepper = NULL;
    return had_one;
}

struct group_stepper *session_group_stepper(struct session *session, size_t step)
{
    if (session->stepper && session->stepper->step == step)
        return session->stepper;
    session_end_group_stepper(session);
    session->is_live = false;
    if (step < session->plan.step_count)
        session->stepper = group_stepper_open(
            session->inventory, session->runner->device, &session->experiment, &session->plan, step,
            &session->options, session->changed, session->context);
    return session->stepper;
}

static void drop_inspections(struct session *session)
{
    session_end_group_stepper(session);
    checker_free(session->checker);
    comparison_free(session->comparison);
    sweep_free(session->sweep);
    session->sweep = NULL;
    session->checker = NULL;
    session->comparison = NULL;
}

static void forget_results(struct session *session)
{
    drop_inspections(session);
    session->is_stale = true;
    session->seen_attempt = 0;
    session->wants_check = false;
}

/* Without live mode an edit is only built, so that the form follows the defines and the kernel. */
static void after_edit(struct session *session)
{
    const struct runner *runner = session->runner;
    bool run_was_asked_for = runner && runner->busy && !runner->options.build_only;
    forget_results(session);
    start(session, !session->is_live && !run_was_asked_for, false);
    gather_findings(session);
}

static void history_clear(struct history *history)
{
    while (history->count)
        experiment_free(&history->items[--history->count]);
}

static void history_push(struct history *history, struct experiment experiment)
{
    if (history->count == SESSION_UNDO_DEPTH) {
        experiment_free(&history->items[0]);
        ARRAY_REMOVE(history->items, history->count, 0);
    }
    history->items[history->count++] = experiment;
}

void session_commit(struct session *session, struct experiment *edited)
{
    if (experiment_equal(edited, &session->experiment)) {
        experiment_free(edited);
        return;
    }
    history_push(&session->undo, session->experiment);
    history_clear(&session->redo);
    session->experiment = *edited;
    *edited = (struct experiment){0};
    after_edit(session);
}

static bool travel(struct session *session, struct history *from, struct history *to)
{
    if (!from->count)
        return false;
    history_push(to, session->experiment);
    session->experiment = from->items[--from->count];
    after_edit(session);
    return true;
}

bool session_undo(struct session *session)
{
    return travel(session, &session->undo, &session->redo);
}

bool session_redo(struct session *session)
{
    return travel(session, &session->redo, &session->undo);
}

static void reload_experiment(struct session *session)
{
    struct experiment loaded;
    findings_free(&session->reload_findings);
    bool readable = experiment_load(session->experiment.path, &loaded, &session->reload_findings);
    if (readable && !experiment_equal(&loaded, &session->saved)) {
        session->notice = session_is_edited(session)
                              ? "The experiment's file changed and was read again; {undo} brings "
                                "back your own edits."
                              : "The experiment's file changed and was read again.";
        experiment_free(&session->saved);
        session->saved = experiment_copy(&loaded);
        session_commit(session, &loaded);
    }
    experiment_free(&loaded);
}

void session_on_files_changed(struct session *session)
{
    if (session->experiment_file_changed && session->experiment.path)
        reload_experiment(session);
    session->file_changed = session->experiment_file_changed = false;
    forget_results(session);
    start(session, false, false);
    gather_findings(session);
    notify(session);
}

struct session *session_open(struct inventory *inventory, struct experiment *experiment,
                             const struct run_options *options, loop_callback *changed,
                             void *context)
{
    struct session *session = xcalloc(1, sizeof *session);
    session->experiment = *experiment;
    session->saved = experiment_copy(experiment);
    *experiment = (struct experiment){0};
    session->inventory = inventory;
    session->options = *options;
    session->options.tolerate_unused = true; /* renaming an argument must not stop the runs */
    session->options.settings.time_budget = MIN(options->settings.time_budget, SCREEN_TIME_BUDGET);
    session->changed = changed;
    session->context = context;
    session->is_stale = true;
    session_watch(session);
    return session;
}

void session_free(struct session *session)
{
    if (!session)
        return;
    loop_cancel(session->inventory->loop, run_live, session);
    loop_cancel(session->inventory->loop, session_watch, session);
    drop_inspections(session);
    runner_free(session->runner);
    history_clear(&session->undo);
    history_clear(&session->redo);
    experiment_free(&session->experiment);
    experiment_free(&session->saved);
    plan_free(&session->plan);
    findings_free(&session->findings);
    findings_free(&session->reload_findings);
    pool_free(&session->watch_pool);
    free(session);
}

void session_use_device(struct session *session, const struct device *device)
{
    bool wanted_check = session->wants_check;
    forget_results(session);
    session->wants_check = wanted_check;
    runner_free(session->runner);
    session->runner = runner_create(session->inventory, device, NULL, on_runner, session);
    session->seen_build = NULL;
    start(session, false, false);
    gather_findings(session);
}

void session_run(struct session *session)
{
    comparison_free(session->comparison); /* its findings would hide those of this run */
    session->comparison = NULL;
    start(session, false, false);
}

void session_rebuild(struct session *session)
{
    bool starts_afresh = is_animated(session);
    session->is_stale |= starts_afresh;
    start(session, !session->is_live && !starts_afresh, true);
}

void session_set_live(struct session *session, bool live)
{
    session->is_live = live;
    run_live(session);
}

void session_check(struct session *session)
{
    struct runner *runner = session->runner;
    if (!runner || !runner_has_launched(runner) ||
        runner->busy) { /* the check takes its sizes from a run */
        session->wants_check = true;
        if (runner && (!runner->busy || runner->options.build_only))
            session_run(session);
        return;
    }
    checker_free(session->checker);
    session->checker = checker_start(runner, &session->experiment, on_inspection, session);
}

void session_compare(struct session *session)
{
    comparison_free(session->comparison);
    session->comparison = comparison_start(session->inventory, &session->experiment,
                                           &session->options, on_inspection, session);
}

void session_sweep(struct session *session, const struct strings *over)
{
    struct run_options options = session->options;
    options.tolerate_unused = false; /* or a misspelt key would sweep nothing */
    sweep_free(session->sweep);
    session->sweep = session->runner
                         ? sweep_start(session->inventory, session->runner->device,
                                       &session->experiment, over, &options, on_inspection, session)
                         : NULL;
}

bool session_cancel(struct session *session)
{
    bool was_running = session->runner && session->runner->busy;
    bool was_working = was_running || session->is_live || is_inspecting(session);
    was_working |= session_end_group_stepper(session);
    if (session->sweep)
        sweep_stop(session->sweep);
    if (is_inspecting(session))
        drop_inspections(session);
    if (was_running)
        runner_cancel(session->runner);
    session->is_live = session->wants_check = false;
    gather_findings(session);
    return was_working;
}

const char *session_activity(struct pool *pool, const struct session *session)
{
    const struct runner *runner = session->runner;
    if (session->checker && session->checker->busy)
        return "checking under Oclgrind";
    if (session->sweep && session->sweep->busy)
        return "sweeping";
    if (session->comparison && session->comparison->busy)
        return pool_format(pool, "running on device %zu of %zu",
                           MAX(session->comparison->runner_count, 1),
                           session->inventory->devices.count);
    if (session->stepper && session->stepper->runner->busy)
        return "running work-groups";
    if (!runner || !runner->busy)
        return NULL;
    const struct progress *progress = &runner->progress;
    if (phase_runs_kernel(progress->phase) && progress->step < session->plan.step_count)
        return pool_format(pool, "%s %s", phase_name(progress->phase),
                           plan_step_name(&session->plan.steps[progress->step]));
    return progress->fraction > 0 ? pool_format(pool, "%s %.0f%%", phase_name(progress->phase),
                                                100 * progress->fraction)
                                  : phase_name(progress->phase);
}

const struct outcome *session_buffers(const struct session *session)
{
    const struct runner *runner = session->runner;
    if (session->stepper && group_stepper_outcome(session->stepper))
        return group_stepper_outcome(session->stepper);
    return !runner ? NULL : runner_preview(runner) ? runner_preview(runner) : runner->outcome;
}

bool session_buffers_are_stale(const struct session *session)
{
    const struct runner *runner = session->runner;
    return session->is_stale && !(session->stepper && group_stepper_outcome(session->stepper)) &&
           !(runner && runner_preview(runner) && !runner->superseded);
}

bool session_is_edited(const struct session *session)
{
    return !experiment_equal(&session->experiment, &session->saved);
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

bool session_save(struct session *session, const char *path, struct findings *findings)
{
    if (!runner_save(session->runner, &session->experiment, path, findings))
        return false;
    move_history(&session->undo, &session->experiment);
    move_history(&session->redo, &session->experiment);
    experiment_free(&session->saved);
    session->saved = experiment_copy(&session->experiment);
    findings_free(&session->reload_findings);
    session->watched_count = 0; /* our own write is no change from outside */
    /* The source may now be a copy, and the step have a name. A result that was current stays so.
     */
    start(session, session->is_stale && !session->is_live, false);
    gather_findings(session);
    return true;
}
