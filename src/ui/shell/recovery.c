/* Keeping unsaved edits when a signal ends the explorer, and offering them at the next start. */
#include "ui/shell/app.h"

#include "base/path.h"
#include "base/text.h"
#include "ui/shell/documents.h"

#include <stdio.h>
#include <unistd.h>

void recovery_keep(struct app *app)
{
    if (!app->session || !session_is_edited(app->session))
        return;
    const char *path;
    const char *failure = rescue_keep(&app->shell.scratch, session_experiment(app->session), &path);
    if (failure)
        fprintf(stderr, "clexplore: the unsaved edits could not be kept: %s\n", failure);
    else
        fprintf(stderr,
                "clexplore: the unsaved edits are kept in %s, and offered at the next start\n",
                text_printable(&app->shell.scratch, path));
}

static void restore(struct app *app, const struct rescued *rescued)
{
    struct findings findings = {0};
    struct experiment original;
    struct experiment edited;
    if (rescue_restore(rescued, &original, &edited, &findings)) {
        documents_adopt(&app->shell, &original);
        session_commit(app->session, &edited);
        unlink(rescued->path); /* they are unsaved edits again, which another signal would keep */
        if (rescued->origin_is_newer)
            shell_say(&app->shell, STYLE_WARNING,
                      "Your edits are back, but the file has changed since you made them. Saving "
                      "would overwrite that change. Press {undo} to see the file as it is, or "
                      "{save-as} to save under another name.");
        else
            shell_say(&app->shell, STYLE_GOOD,
                      "Your edits are back. Press {save} to save them, or {undo} to see the file "
                      "without them.");
    } else {
        shell_say_finding(&app->shell, findings_first_error(&findings));
    }
    experiment_free(&original);
    experiment_free(&edited);
    findings_free(&findings);
}

enum answer { ANSWER_RESTORE, ANSWER_DISCARD, ANSWER_LATER };

static void on_answer(void *context, struct menu_choice choice)
{
    struct app *app = context;
    if (choice.index == ANSWER_RESTORE)
        restore(app, &app->rescued);
    else if (choice.index == ANSWER_DISCARD && unlink(app->rescued.path) == 0)
        recovery_offer(app);
}

void recovery_offer(struct app *app)
{
    enum { LONGEST_PATH = 44 };
    struct dialog *dialog = app->shell.dialog;
    struct pool *pool = &app->rescue_pool;
    app->rescued = rescue_find_newest(pool);
    if (!app->rescued.path)
        return;
    const char *name = app->rescued.origin == app->rescued.path
                           ? "a file that is gone"
                           : text_tail(pool, path_brief(pool, app->rescued.origin), LONGEST_PATH);
    dialog_menu(dialog, pool_format(pool, "Unsaved edits of %s were kept", name),
                (struct menu){on_answer, app});
    dialog_add_item(dialog, 'r', "Restore them", "");
    dialog_add_item(dialog, 'd', "Discard them", "");
    dialog_add_item(dialog, 'l', "Ask again next time", "");
}
