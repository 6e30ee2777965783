/* Keeping unsaved edits when a signal ends the explorer, and offering them at the next start. */
#include "ui/shell/app.h"

#include "base/path.h"
#include "base/text.h"
#include "engine/session/rescue.h"

#include <stdio.h>
#include <unistd.h>

void recovery_keep(const struct app *app)
{
    if (!app->session || !session_is_edited(app->session))
        return;
    struct pool scratch = {0};
    const char *path;
    const char *failure = rescue_keep(&scratch, session_experiment(app->session), &path);
    if (failure)
        fprintf(stderr, "clexplore: the unsaved edits could not be kept: %s\n", failure);
    else
        fprintf(stderr,
                "clexplore: the unsaved edits are kept in %s, and offered at the next start\n",
                text_printable(&scratch, path));
    pool_free(&scratch);
}

static void restore(struct app *app, const struct rescued *rescued)
{
    struct findings findings = {0};
    struct experiment original;
    struct experiment edited;
    if (rescue_restore(rescued, &original, &edited, &findings)) {
        documents_adopt(app, &original);
        session_commit(app->session, &edited);
        unlink(rescued->path); /* they are unsaved edits again, which another signal would keep */
        if (rescued->origin_is_newer)
            app_say(app, STYLE_WARNING,
                    "Your edits are back, but the file has changed since, and saving would undo "
                    "that. {undo} shows the file as it is, and {save-as} saves elsewhere.");
        else
            app_say(app, STYLE_GOOD,
                    "Your edits are back; {save} saves them, and {undo} shows the file as it is.");
    } else {
        app_say_finding(app, findings_first_error(&findings));
    }
    experiment_free(&original);
    experiment_free(&edited);
    findings_free(&findings);
}

enum answer { ANSWER_RESTORE, ANSWER_DISCARD, ANSWER_LATER };

static void on_answer(struct app *app, size_t index, const char *name)
{
    (void)name;
    if (index == ANSWER_RESTORE)
        restore(app, &app->rescued);
    else if (index == ANSWER_DISCARD && unlink(app->rescued.path) == 0)
        recovery_offer(app);
}

void recovery_offer(struct app *app)
{
    enum { LONGEST_PATH = 44 };
    static const struct menu_item answers[] = {[ANSWER_RESTORE] = {'r', "Restore them", ""},
                                               [ANSWER_DISCARD] = {'d', "Discard them", ""},
                                               [ANSWER_LATER] = {'l', "Ask again next time", ""}};
    app->rescued = rescue_find_newest(&app->rescue_pool);
    if (app->rescued.path)
        dialog_menu(app,
                    pool_format(&app->rescue_pool, "Unsaved edits of %s were kept",
                                app->rescued.origin == app->rescued.path
                                    ? "a file that is gone"
                                    : text_tail(&app->rescue_pool,
                                                path_brief(&app->rescue_pool, app->rescued.origin),
                                                LONGEST_PATH)),
                    answers, COUNT_OF(answers), ANSWER_RESTORE, on_answer);
}
