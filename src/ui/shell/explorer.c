/* The explorer's life: its loop, its signals, and the first choice of a device. */
#include "ui/widgets/widgets.h"

#include "base/file.h"
#include "cli/console.h"
#include "core/compile/source_file.h"
#include "ui/terminal/terminal.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Keys and new results are drawn at once; what else happens by itself is drawn at most this often.
 */
#define FRAME_INTERVAL (25 * MILLISECOND)

static void mark_dirty(void *context)
{
    ((struct app *)context)->is_dirty = true;
}

void app_changed(void *context)
{
    struct app *app = context;
    const struct outcome *newest = app->session ? session_buffers(app->session) : NULL;
    if (newest && newest->serial != app->seen_buffers) { /* someone is waiting for them */
        app->seen_buffers = newest->serial;
        app->is_dirty = true;
    }
    loop_after(app->loop, MAX(app->last_drawn + FRAME_INTERVAL - clock_now(), 0), mark_dirty, app);
}

struct job_owner app_job_owner(struct app *app)
{
    return (struct job_owner){app->inventory, &app->scheduler, app_changed, app};
}

static void choose_first_device(struct app *app)
{
    const char *spec = options_get(app->options, OPTION_DEVICE);
    bool on_all = str_equal(spec, "all");
    struct findings findings = {0};
    struct findings unmet = {0};
    if (!spec && app->settings.device &&
        devices_choose(&app->inventory->devices, app->settings.device, &unmet))
        spec = app->settings.device;
    if (unmet.count)
        app_say(app, STYLE_WARNING,
                "No device matches '%s' of your settings, so the default is used.",
                app->settings.device);
    findings_free(&unmet);
    const struct device *device =
        app->device ? NULL
                    : devices_choose(&app->inventory->devices, on_all ? NULL : spec, &findings);
    app->has_chosen = true;
    if (device)
        app_use_device(app, device);
    if (device && on_all && app->session)
        session_compare(app->session);
    if (findings.count) {
        app_say_finding(app, &findings.items[0]);
        app_focus(app, app->inventory->devices.count ? PANE_TREE : PANE_DOCTOR);
    }
    findings_free(&findings);
}

static void on_inventory(void *context)
{
    struct app *app = context;
    if (!app->has_chosen && !app->inventory->pending)
        choose_first_device(app);
    if (app->doctor)
        job_wake(doctor_job(app->doctor), 0);
    app_changed(app);
}

static void end_by(struct app *app, int number)
{
    app->ended_by = number;
    app->is_done = true;
}

static void on_hangup(void *context)
{
    end_by(context, SIGHUP);
}

static void on_terminate(void *context)
{
    end_by(context, SIGTERM);
}

static void on_interrupt(void *context)
{
    struct app *app = context;
    if (!app->editor) /* a Ctrl-C in the editor is the editor's */
        end_by(app, SIGINT);
}

static void on_resize(void *context)
{
    struct app *app = context;
    if (!app->editor)
        terminal_refit();
    app->is_dirty = true;
}

void app_suspend(void *context)
{
    struct app *app = context;
    if (!app->editor)
        terminal_suspend();
    loop_suspend(app->loop);
    if (!app->editor)
        terminal_resume();
    app->is_dirty = true;
}

/* A timer of its own, so that app_changed, which sets mark_dirty's, cannot put it off. */
static void answer_keys(void *context)
{
    mark_dirty(context);
}

static void on_keyboard(void *context)
{
    struct app *app = context;
    if (terminal_is_gone())
        on_hangup(app);
    for (struct input input; !app->is_done && !app->editor && terminal_read(&input);) {
        if (app->needs_frame) /* panes learn their sizes by being drawn, and a key may depend on
                                 them */
            app_draw(app);
        app_input(app, &input);
        app->owes_frame = true;
        app->needs_frame =
            !input.pasted && app->dialog.kind != DIALOG_PROMPT && !app->form.is_editing;
    }
    /* By a timer, so that a run that the key asked for is on its way before the frame is drawn. */
    if (app->owes_frame)
        loop_after(app->loop, 0, answer_keys, app);
}

void app_watch_keyboard(struct app *app)
{
    loop_watch(app->loop, STDIN_FILENO, POLLIN, on_keyboard, app);
}

/* Frames that nobody asked for wait until the terminal has shown the last one. Over a slow link
 * they would otherwise queue up, and the answer to a key behind them. */
static void draw_unless_behind(struct app *app)
{
    const struct session *session = app->session;
    bool is_moving =
        session && (session_is_live(session) ||
                    (session_stepper(session) && session_stepper(session)->is_playing));
    if (!app->owes_frame && terminal_is_behind()) {
        loop_after(app->loop, SECOND, mark_dirty, app);
        return;
    }
    app->owes_frame = false;
    app_draw(app);
    if (is_moving)
        terminal_ask_for_receipt();
}

static void run_loop(struct app *app)
{
    static const struct {
        int number;
        loop_callback *received;
    } signals[] = {{SIGHUP, on_hangup},     {SIGTERM, on_terminate}, {SIGINT, on_interrupt},
                   {SIGQUIT, on_interrupt}, {SIGWINCH, on_resize},   {SIGTSTP, app_suspend}};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        loop_on_signal(app->loop, signals[i].number, signals[i].received, app);
    app_watch_keyboard(app);
    loop_after(app->loop, 0, on_inventory,
               app); /* with no driver to ask, nothing else would call it */
    for (app->is_dirty = true; !app->is_done; loop_step(app->loop)) {
        documents_note_first_build(app);
        if (app->session) {
            lesson_session_follow(app->lessons, app->session);
            lesson_announce(app);
        }
        if (app->is_dirty && !app->editor)
            draw_unless_behind(app);
    }
}

static void free_views(struct app *app)
{
    char *const texts[] = {app->devices.filter, app->kernels.filter, app->form.edited,
                           app->source.file,    app->source.sought,  app->pending_path,
                           app->message};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    entry_list_free(&app->devices.findings);
    entry_list_free(&app->form.rows);
    entry_list_free(&app->log);
    buffer_view_free(&app->buffer);
    field_free(&app->form.field);
    library_free(&app->kernels.library);
    preview_free(&app->kernels.preview);
    experiment_free(&app->pending_experiment);
    lesson_session_free(app->lessons); /* left only when the explorer never started */
    dialog_close(app);
    pool_free(&app->bench.pool);
    pool_free(&app->rescue_pool);
    settings_free(&app->settings);
    pool_free(&app->frame_pool);
}

static void explore(struct app *app, struct experiment *experiment)
{
    app->loop = loop_create();
    app->inventory = inventory_start(app->loop, SEARCH_USUAL, on_inventory, app);
    if (app->options->what)
        documents_adopt(app, experiment);
    else
        app_focus(app, options_get(app->options, OPTION_LESSONS) ? PANE_COURSE : PANE_TREE);
    if (app->session && options_get(app->options, OPTION_CHECK))
        session_check(app->session);
    recovery_offer(app);
    run_loop(app);
    terminal_close();
    if (app->ended_by)
        recovery_keep(app);
    loop_unwatch(app->loop, STDIN_FILENO);
    loop_cancel(app->loop, on_inventory, app);
    if (app->editor)
        loop_on_exit(app->loop, app->editor, NULL, NULL);
    app->editor = -1; /* signals that come during the last wait leave the terminal alone */
    job_free(JOB_OF(app->bench.bench));
    lesson_session_free(app->lessons); /* its grader needs the inventory */
    app->lessons = NULL;
    session_free(app->session);
    app->session = NULL; /* timers may still fire while the workers end */
    job_free(doctor_job(app->doctor));
    inventory_free(app->inventory);
    loop_destroy(app->loop);
}

/* A lesson's name stands for the learner's own copy of it. */
static bool open_what(struct app *app, struct experiment *out, struct findings *findings)
{
    const struct options *options = app->options;
    struct options own = *options;
    struct experiment copy = {0};
    const struct course *course = &course_lessons(app)->course;
    const struct lesson *lesson =
        file_exists(options->what) ? NULL : course_find(course, options->what);
    bool opened = !lesson || course_open(course, lesson, &copy, findings);
    own.what = lesson ? copy.path : options->what;
    opened =
        opened && options_open_experiment(&own, out, findings) && source_is_readable(out, findings);
    experiment_free(&copy);
    return opened;
}

int explorer_run(const struct options *options, const char **why_not)
{
    struct findings findings = {0};
    struct experiment experiment = {0};
    struct theme theme;
    struct app app = {.options = options, .devices.follows_default = true};
    memcpy(app.last_focus, home_panes, sizeof home_panes);
    int code = EXIT_FINE;
    if (!app_load_preferences(&app, &theme, &findings) ||
        (options->what && !open_what(&app, &experiment, &findings))) {
        console_print_findings(stderr, &findings);
        code = EXIT_BAD_INPUT;
    } else if (!(*why_not = terminal_open(!app.settings.ignores_mouse, app.settings.only_ascii))) {
        terminal_use_theme(&theme);
        if (findings.count)
            app_say_finding(&app, &findings.items[0]);
        explore(&app, &experiment);
    }
    free_views(&app);
    experiment_free(&experiment);
    findings_free(&findings);
    if (app.ended_by)
        raise(app.ended_by);
    return code;
}
