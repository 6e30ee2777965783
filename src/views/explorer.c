/* The explorer's life: its loop, its signals, and the first choice of a device. */
#include "views/widgets.h"

#include "base/file.h"
#include "cli/console.h"
#include "formats/source_file.h"
#include "tui/terminal.h"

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
    const struct outcome *newest = app->workspace ? workspace_buffers(app->workspace) : NULL;
    if (newest && newest->serial != app->seen_buffers) { /* someone is waiting for them */
        app->seen_buffers = newest->serial;
        app->is_dirty = true;
    }
    loop_after(app->loop, MAX(app->last_drawn + FRAME_INTERVAL - clock_now(), 0), mark_dirty, app);
}

static void choose_first_device(struct app *app)
{
    const char *spec = options_get(app->options, OPTION_DEVICE);
    bool on_all = str_equal(spec, "all");
    struct findings findings = {0};
    const struct device *device =
        app->device ? NULL
                    : devices_choose(&app->inventory->devices, on_all ? NULL : spec, &findings);
    app->has_chosen = true;
    if (device)
        app_use_device(app, device);
    if (device && on_all && app->workspace)
        workspace_compare(app->workspace);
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
        doctor_update(app->doctor);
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
    struct sigaction ours;
    if (!app->editor)
        terminal_suspend();
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
    if (!app->editor)
        terminal_resume();
    app->is_dirty = true;
}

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
        app->needs_frame =
            !input.pasted && app->dialog.kind != DIALOG_PROMPT && !app->form.is_editing;
    }
    /* By a timer, so that a run that the key asked for is on its way before the frame is drawn. */
    loop_after(app->loop, 0, answer_keys, app);
}

void app_watch_keyboard(struct app *app)
{
    loop_watch(app->loop, STDIN_FILENO, POLLIN, on_keyboard, app);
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
        if (app->workspace) {
            tutor_follow(app->tutor, app->workspace);
            lesson_announce(app);
        }
        if (app->is_dirty && !app->editor)
            app_draw(app);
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
    dialog_close(app);
    pool_free(&app->bench.pool);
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
    if (app->workspace && options_get(app->options, OPTION_CHECK))
        workspace_check(app->workspace);
    run_loop(app);
    terminal_close();
    loop_unwatch(app->loop, STDIN_FILENO);
    loop_cancel(app->loop, on_inventory, app);
    if (app->editor)
        loop_on_exit(app->loop, app->editor, NULL, NULL);
    app->editor = -1; /* signals that come during the last wait leave the terminal alone */
    bench_cancel(app);
    tutor_free(app->tutor);
    workspace_free(app->workspace);
    doctor_free(app->doctor);
    inventory_free(app->inventory);
    loop_destroy(app->loop);
    free_views(app);
}

/* A lesson's name stands for the learner's own copy of it. */
static bool open_what(const struct options *options, struct experiment *out,
                      struct findings *findings)
{
    struct options own = *options;
    struct experiment copy = {0};
    struct course course = file_exists(options->what)
                               ? (struct course){0}
                               : course_load(options_get(options, OPTION_LESSONS));
    const struct lesson *lesson = course_find(&course, options->what);
    bool opened = !lesson || course_open(&course, lesson, &copy, findings);
    own.what = lesson ? copy.path : options->what;
    opened =
        opened && options_open_experiment(&own, out, findings) && source_is_readable(out, findings);
    experiment_free(&copy);
    course_free(&course);
    return opened;
}

int explorer_run(const struct options *options, const char **why_not)
{
    struct pool scratch = {0};
    struct findings findings = {0};
    struct experiment experiment = {0};
    struct theme theme = theme_plain();
    const char *theme_name = options_get(options, OPTION_THEME);
    const char *theme_problem = theme_load(&scratch, theme_name ? theme_name : "default", &theme);
    int code = EXIT_FINE;
    if (theme_problem && theme_name)
        findings_refuse(&findings, NOWHERE, "%s", theme_problem);
    if (findings.count || (options->what && !open_what(options, &experiment, &findings))) {
        console_print_findings(stderr, &findings);
        code = EXIT_BAD_INPUT;
    } else if (!(*why_not = terminal_open())) {
        struct app app = {.options = options, .devices.follows_default = true};
        memcpy(app.last_focus, home_panes, sizeof home_panes);
        terminal_use_theme(&theme);
        if (theme_problem)
            app_say(&app, STYLE_WARNING, "%s", theme_problem);
        explore(&app, &experiment);
        if (app.ended_by)
            raise(app.ended_by);
    }
    experiment_free(&experiment);
    findings_free(&findings);
    pool_free(&scratch);
    return code;
}
