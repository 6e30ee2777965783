/* Opening, saving, quitting and the editor: all that could lose someone's work. */
#include "ui/widgets/widgets.h"

#include "base/file.h"
#include "base/path.h"
#include "core/compile/source_file.h"
#include "core/experiment/experiment_file.h"
#include "engine/platform/system.h"
#include "ui/terminal/terminal.h"

#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void documents_adopt(struct app *app, struct experiment *experiment)
{
    struct pool scratch = {0};
    library_remember(experiment->path ? experiment->path : experiment_source(&scratch, experiment));
    pool_free(&scratch);
    session_free(app->session);
    app->session = session_open(app_job_owner(app), experiment, &app->options->run);
    if (app->device)
        session_use_device(app->session, app->device);
    entry_list_free(&app->form.rows);
    entry_list_free(&app->log);
    buffer_view_free(&app->buffer);
    app->buffer.colour_map = app->settings.colour_map;
    app->timing = (struct scroller){0};
    app->output = (struct code_view){0};
    source_show(app, NOWHERE);
    app->awaits_first_build = true;
    app->range = (struct range_view){0};
    app->calls = (struct calls_view){0};
    app->lesson = (struct lesson_view){0};
    lesson_session_adopt(course_lessons(app), session_experiment(app->session));
    app->layout.has_lesson = app->lessons->lesson;
    const struct experiment *opened = session_experiment(app->session);
    if (!app->lessons->lesson && opened->path && experiment_section(opened, SECTION_LESSON, ""))
        app_say(app, STYLE_NOTE,
                "This is a lesson's own file. For its text and checks, start with --lessons and "
                "its folder.");
    app->layout.last_tab = PANE_LOG;
    app_focus(app, app->layout.has_lesson ? PANE_LESSON : PANE_LAUNCH);
}

void documents_note_first_build(struct app *app)
{
    const struct runner *runner = app->session ? session_runner(app->session) : NULL;
    if (!app->awaits_first_build || !runner_latest_build(runner))
        return;
    app->awaits_first_build = false;
    if (!runner_good_build(runner) && app->layout.focus == PANE_LAUNCH && !app->form.is_editing &&
        app->dialog.kind == DIALOG_NONE)
        app_focus(app, PANE_LOG);
}

static void on_editor_exit(void *context, int status)
{
    enum { NOT_FOUND = 127 };
    struct app *app = context;
    app->editor = 0;
    terminal_resume();
    app_watch_keyboard(app);
    app->is_dirty = true;
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND)
        app_say(
            app, STYLE_ERROR,
            "The editor was not found. Set VISUAL or EDITOR, or save the file from any editor.");
    else if (status)
        app_say(app, STYLE_WARNING, "The editor ended with an error.");
}

/* Most editors take +LINE; a few want FILE:LINE. */
static const char *editor_command(struct pool *pool, struct place place)
{
    const char *editor =
        system_variable("VISUAL") ? system_variable("VISUAL") : system_variable("EDITOR");
    if (!editor)
        editor = "\"$(command -v sensible-editor || command -v nano || echo vi)\"";
    const char *program = path_name(pool_slice(pool, editor, strcspn(editor, " ")));
    const char *file = system_quote(pool, path_absolute(pool, place.file));
    unsigned line = MAX(place.line, 1);
    if (str_among(program, "code codium subl hx zed"))
        return pool_format(pool, "%s %s%s:%u", editor, program[0] == 'c' ? "-g " : "", file, line);
    return pool_format(pool, "%s +%u %s", editor, line, file);
}

static void start_editor(struct app *app, struct place place)
{
    struct pool scratch = {0};
    char *arguments[] = {pool_text(&scratch, "sh"), pool_text(&scratch, "-c"),
                         pool_text(&scratch, editor_command(&scratch, place)), NULL};
    terminal_suspend();
    int error = posix_spawn(&app->editor, "/bin/sh", NULL, NULL, arguments, environ);
    if (error) {
        app->editor = 0;
        terminal_resume();
        app_say(app, STYLE_ERROR, "The editor could not be started: %s", strerror(error));
    } else {
        loop_unwatch(app->loop, STDIN_FILENO);
        loop_on_exit(app->loop, app->editor, on_editor_exit, app);
    }
    pool_free(&scratch);
}

static void carry_out_intent(struct app *app)
{
    struct pool scratch = {0};
    enum intent intent = app->intent;
    app->intent = INTENT_NONE;
    if (intent == INTENT_QUIT)
        app->is_done = true;
    else if (intent == INTENT_OPEN)
        documents_adopt(app, &app->pending_experiment);
    else if (intent == INTENT_EDIT)
        start_editor(app, (struct place){
                              .file = experiment_source(&scratch, session_experiment(app->session)),
                              .line = source_here(app, &scratch).line});
    pool_free(&scratch);
}

static void save_to(struct app *app, const char *path)
{
    struct pool scratch = {0};
    struct findings findings = {0};
    path = pool_text(&scratch, path);
    const struct finding *error = findings_first_error(session_findings(app->session));
    bool has_bad_entry = error && error->kind == FINDING_INPUT;
    if (session_save(app->session, path, &findings)) {
        library_remember(path);
        app_say(app, has_bad_entry ? STYLE_WARNING : STYLE_GOOD, "Saved %s%s%s%s.",
                path_brief(&scratch, path),
                has_bad_entry ? ", with an entry that is still to be mended" : "",
                findings.count ? "; " : "", findings.count ? findings.items[0].message : "");
        carry_out_intent(app);
    } else {
        findings_fix(&findings, "nothing was lost, and {save-as} saves elsewhere");
        app_say_finding(app, &findings.items[findings.count - 1]);
        app->intent = INTENT_NONE;
    }
    findings_free(&findings);
    pool_free(&scratch);
}

static void on_overwrite_answer(struct app *app, size_t index, const char *name)
{
    (void)name;
    if (index == 0)
        save_to(app, app->pending_path);
    else
        documents_save(app, true);
}

static void on_name(struct app *app, const char *typed)
{
    static const struct menu_item answers[] = {{'y', "Overwrite it", ""},
                                               {'n', "Choose another name", ""}};
    struct pool scratch = {0};
    const char *own = session_experiment(app->session)->path;
    const char *path = path_expand_home(
        &scratch, experiment_file_named(typed) ? typed : pool_format(&scratch, "%s.ini", typed));
    if (!*typed || catalog_owns(path)) {
        app->intent = INTENT_NONE;
        app_say(app, STYLE_WARNING,
                *typed ? "Not saved: that folder holds the bundled kernels." : "Not saved.");
    } else if (file_exists(path) &&
               !(own && str_equal(path_absolute(&scratch, own), path_absolute(&scratch, path)))) {
        text_replace(&app->pending_path, path);
        dialog_menu(app, pool_format(&scratch, "%s exists", path_name(path)), answers,
                    COUNT_OF(answers), 1, on_overwrite_answer);
    } else {
        save_to(app, path);
    }
    pool_free(&scratch);
}

void documents_save(struct app *app, bool ask_for_name)
{
    const struct experiment *experiment = session_experiment(app->session);
    if (experiment->path && !catalog_owns(experiment->path) && !ask_for_name) {
        save_to(app, experiment->path);
        return;
    }
    struct pool scratch = {0};
    const char *origin =
        experiment->path ? experiment->path : experiment_source(&scratch, experiment);
    const char *folder = catalog_owns(origin) ? "." : path_folder(&scratch, origin);
    const char *name = path_brief(
        &scratch,
        path_join(&scratch, folder, pool_format(&scratch, "%s.ini", path_stem(&scratch, origin))));
    const char *label =
        app->intent == INTENT_EDIT ? "To edit a bundled kernel, save a copy as" : "Save as";
    dialog_prompt(
        app,
        (struct prompt){
            .label = label, .hint = "FILE.ini", .accept = on_name, .completes_paths = true},
        name);
    pool_free(&scratch);
}

static void on_unsaved_answer(struct app *app, size_t index, const char *name)
{
    (void)name;
    if (index == 0)
        documents_save(app, false);
    else if (index == 1)
        carry_out_intent(app);
    else
        app->intent = INTENT_NONE;
}

static void leave_experiment(struct app *app, enum intent intent)
{
    static const struct menu_item answers[] = {
        {'s', "Save them", ""}, {'d', "Discard them", ""}, {'c', "Cancel", ""}};
    app->intent = intent;
    if (app->session && session_is_edited(app->session))
        dialog_menu(app, "There are unsaved edits", answers, COUNT_OF(answers), 0,
                    on_unsaved_answer);
    else
        carry_out_intent(app);
}

void documents_quit(struct app *app)
{
    leave_experiment(app, INTENT_QUIT);
}

void documents_open(struct app *app, const char *what)
{
    struct findings findings = {0};
    experiment_free(&app->pending_experiment);
    if (catalog_open(what, &app->pending_experiment, &findings) &&
        source_is_readable(&app->pending_experiment, &findings))
        leave_experiment(app, INTENT_OPEN);
    else
        app_say_finding(app, findings_first_error(&findings));
    findings_free(&findings);
}

void documents_edit(struct app *app)
{
    struct pool scratch = {0};
    struct place place = source_here(app, &scratch);
    if (catalog_owns(place.file)) {
        app->intent = INTENT_EDIT;
        documents_save(app, true);
    } else {
        start_editor(app, place);
    }
    pool_free(&scratch);
}
