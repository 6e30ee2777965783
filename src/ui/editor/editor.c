#include "ui/editor/editor.h"

#include "base/file.h"
#include "base/path.h"
#include "core/editing/navigation.h"
#include "engine/jobs/checker.h"
#include "ui/shell/documents.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define WATCH_INTERVAL (200 * MILLISECOND)

static void look_at_file(struct editor *editor)
{
    struct shell *shell = editor->pane->shell;
    const char *name = path_name(editor->document->path);
    enum document_news news = document_look(editor->document);
    if (news == DOCUMENT_READ_AGAIN)
        shell_say(shell, STYLE_NOTE, "Another program changed %s, so it was read again.", name);
    else if (news == DOCUMENT_IN_CONFLICT)
        shell_say(shell, STYLE_WARNING,
                  "Another program changed %s. Saving will ask which text to keep.", name);
    if (news == DOCUMENT_READ_AGAIN)
        editor->offer.names.count = 0;
    if (news != DOCUMENT_SAME)
        shell_redraw(shell);
}

static void watch_file(void *context)
{
    struct editor *editor = context;
    look_at_file(editor);
    loop_after(editor->pane->shell->loop, WATCH_INTERVAL, watch_file, editor);
}

void editor_go_to(struct editor *editor, struct place place)
{
    struct text_buffer *buffer = &editor->document->buffer;
    struct text_range line = text_buffer_line(buffer, MAX(place.line, 1) - 1);
    size_t at = place.column ? MIN(line.from + place.column - 1, line.to)
                             : navigation_indent_end(buffer, line.from);
    /* A compiler's column may lie within a character. */
    if (at < line.to)
        at = navigation_previous_character(buffer, at + 1);
    text_buffer_move(buffer, at, false);
    editor->has_jumped = true;
}

static unsigned first_line_that_differs(const char *a, const char *b)
{
    unsigned line = 1;
    for (; *a && *a == *b; a++, b++)
        line += *a == '\n';
    return line;
}

static bool open_document(struct editor *editor, const char *path,
                          const struct journal_contents *rescued)
{
    struct shell *shell = editor->pane->shell;
    const struct experiment *experiment = session_experiment(editor->pane->session);
    const char *failure;
    if (rescued || !editor->document || !file_same(editor->document->path, path)) {
        struct document *opened = document_open(&shell->scratch, path, rescued, &failure);
        if (!opened) {
            shell_say(shell, STYLE_ERROR, "%s cannot be edited: %s.", path_name(path), failure);
            return false;
        }
        document_free(editor->document);
        editor->document = opened;
    } else {
        document_revert(editor->document);
    }
    text_replace(&editor->document->opened, experiment->path
                                                ? experiment->path
                                                : experiment_source(&shell->scratch, experiment));
    return true;
}

bool editor_start(struct editor *editor, struct pane *pane, struct place place,
                  const struct journal_contents *rescued)
{
    struct shell *shell = pane->shell;
    editor->pane = pane;
    if (!open_document(editor, place.file, rescued))
        return false;
    struct document *document = editor->document;
    if (rescued)
        place.line = first_line_that_differs(document->form.text, rescued->text);
    editor_go_to(editor, place);
    editor->came_from = shell->focus;
    editor->column = -1;
    shell_focus(pane);
    editor->is_open = pane->is_typing = true;
    build_marks_start(&editor->marks, pane, document);
    if (rescued)
        shell_say(shell, STYLE_GOOD,
                  "Your text is back. Ctrl-S saves it, and Ctrl-Z shows the file without it.");
    else if (access(document->path, W_OK) != 0)
        shell_say(shell, STYLE_WARNING, "%s is read-only. You can save only a copy.",
                  path_name(document->path));
    watch_file(editor);
    return !document->journal_failure;
}

static void stop(struct editor *editor)
{
    loop_cancel(editor->pane->shell->loop, watch_file, editor);
    build_marks_stop(&editor->marks);
    editor->is_open = editor->is_selecting = editor->pane->is_typing = false;
    editor->offer.names.count = 0;
    editor->pane->shift = 0;
    editor->pane->rows.cursor =
        text_buffer_line_of(&editor->document->buffer, editor->document->buffer.cursor);
}

void editor_free(struct editor *editor)
{
    if (editor->is_open)
        stop(editor);
    const struct document *document = editor->document;
    if (document && document->is_modified && document->journal_failure)
        fprintf(stderr, "clexplore: the unsaved text could not be kept: %s\n",
                document->journal_failure);
    else if (document && document->is_modified)
        fputs("clexplore: the unsaved text is kept, and offered at the next start\n", stderr);
    document_free(editor->document);
    strbuf_free(&editor->pasted);
    pool_free(&editor->offer.pool);
    free(editor->clipboard);
    free(editor->sought);
}

const char *editor_listed_file(const struct pane *pane, size_t index)
{
    const struct source *source = runner_source(session_runner(pane->session));
    return source && index < source->file_count ? source->files[index].path : NULL;
}

void editor_list_files(struct pane *pane, const char *current, struct menu menu)
{
    const char *path;
    if (!editor_listed_file(pane, 1)) {
        shell_say(pane->shell, STYLE_NOTE, "This source includes no headers.");
        return;
    }
    for (size_t i = 0; current && (path = editor_listed_file(pane, i)); i++)
        menu.current = file_same(path, current) ? i : menu.current;
    dialog_menu(pane->shell->dialog, "The source and its headers", menu);
    for (size_t i = 0; (path = editor_listed_file(pane, i)); i++)
        dialog_add_item(pane->shell->dialog, 0, path_brief(&pane->shell->scratch, path), "");
}

static void on_other_file(void *context, struct menu_choice choice)
{
    struct editor *editor = context;
    struct pane *came_from = editor->came_from;
    const char *path = editor_listed_file(editor->pane, choice.index);
    if (!path)
        return;
    stop(editor);
    documents_edit_in_place(editor->pane->shell, (struct place){path});
    editor->came_from = came_from;
}

static void take_exit(struct editor *editor)
{
    if (editor->exit == EXIT_TO_OTHER_FILE) {
        editor_list_files(editor->pane, editor->document->path,
                          (struct menu){on_other_file, editor});
    } else if (editor->exit != EXIT_NOWHERE) {
        stop(editor);
        shell_focus(editor->came_from);
    }
    if (editor->exit == EXIT_TO_SHELL)
        documents_quit(editor->pane->shell);
}

static void discard(struct editor *editor)
{
    document_revert(editor->document);
    shell_say(editor->pane->shell, STYLE_NOTE,
              "This is the file's text. In the editor, Ctrl-Z brings yours back.");
    take_exit(editor);
}

static void try_saving(struct editor *editor);

static void on_conflict_answer(void *context, struct menu_choice choice)
{
    struct editor *editor = context;
    editor->may.overwrites = choice.index == 1;
    if (choice.index == 1)
        try_saving(editor);
    else if (choice.index == 2)
        discard(editor);
}

static void on_encoding_answer(void *context, struct menu_choice choice)
{
    struct editor *editor = context;
    editor->may.becomes_utf8 = choice.index == 1;
    if (choice.index == 1)
        try_saving(editor);
}

static void on_copy_name(void *context, const char *name)
{
    struct editor *editor = context;
    struct shell *shell = editor->pane->shell;
    const char *failure =
        document_save_copy(editor->document, path_expand_home(&shell->scratch, name));
    if (failure)
        shell_say(shell, STYLE_ERROR, "No copy was saved: %s.", failure);
    else
        shell_say(shell, STYLE_GOOD, "Saved a copy as %s. To run it, open that file.", name);
}

static void on_failure_answer(void *context, struct menu_choice choice)
{
    struct editor *editor = context;
    struct shell *shell = editor->pane->shell;
    if (choice.index == 1)
        dialog_prompt(shell->dialog, "Save a copy as",
                      pool_format(&shell->scratch, "copy-of-%s", path_name(editor->document->path)),
                      (struct prompt){on_copy_name, editor, "FILE", "."});
}

static void ask_about(struct editor *editor, struct save_result result)
{
    struct dialog *dialog = editor->pane->shell->dialog;
    struct pool *pool = &editor->pane->shell->scratch;
    const char *name = path_name(editor->document->path);
    if (result.verdict == SAVE_IN_CONFLICT) {
        dialog_menu(dialog, pool_format(pool, "Another program changed %s", name),
                    (struct menu){on_conflict_answer, editor});
        dialog_add_item(dialog, 'c', "Cancel", "");
        dialog_add_item(dialog, 'm', "Save my text", "the other text is kept as a backup");
        dialog_add_item(dialog, 'o', "Take the other text", "Ctrl-Z brings mine back");
    } else if (result.verdict == SAVE_LACKS_CHARACTER) {
        dialog_menu(dialog,
                    pool_format(pool, "Line %zu has a character that %s lacks", result.line,
                                editor->document->form.encoding),
                    (struct menu){on_encoding_answer, editor});
        dialog_add_item(dialog, 'c', "Cancel", "");
        dialog_add_item(dialog, 'u', "Save the file as UTF-8", "");
    } else {
        dialog_menu(dialog, pool_format(pool, "Not saved: %s", result.failure),
                    (struct menu){on_failure_answer, editor});
        dialog_add_item(dialog, 'c', "Cancel", "");
        dialog_add_item(dialog, 's', "Save a copy under another name", "");
    }
}

static void try_saving(struct editor *editor)
{
    struct shell *shell = editor->pane->shell;
    struct save_result result = document_save(&shell->scratch, editor->document, editor->may);
    if (result.verdict != SAVE_DONE) {
        ask_about(editor, result);
        return;
    }
    if (result.backup)
        shell_say(shell, STYLE_NOTE, "Saved. The other text is kept as %s.",
                  path_brief(&shell->scratch, result.backup));
    session_read_files(editor->pane->session);
    if (!shell_lessons(shell)->lesson && !editor->lacks_oclgrind) /* a lesson has its own checks */
        session_check(editor->pane->session);
    take_exit(editor);
}

void editor_save(struct editor *editor)
{
    editor->exit = EXIT_NOWHERE;
    editor->may = (struct save_permissions){0};
    try_saving(editor);
}

static void on_unsaved_answer(void *editor, struct menu_choice choice)
{
    if (choice.index == 0)
        try_saving(editor);
    else if (choice.index == 1)
        discard(editor);
}

void editor_leave(struct editor *editor, enum editor_exit exit)
{
    struct shell *shell = editor->pane->shell;
    editor->exit = exit;
    editor->may = (struct save_permissions){0};
    if (!editor->document->is_modified) {
        take_exit(editor);
        return;
    }
    dialog_menu(shell->dialog,
                pool_format(&shell->scratch, "%s is not saved", path_name(editor->document->path)),
                (struct menu){on_unsaved_answer, editor});
    dialog_add_item(shell->dialog, 's', "Save and run", "");
    dialog_add_item(shell->dialog, 'd', "Discard the changes", "");
    dialog_add_item(shell->dialog, 'c', "Go on editing", "");
}

void editor_update(struct editor *editor)
{
    if (!editor->is_open)
        return;
    /* Another pane took the focus, and the next letters would be its commands. */
    if (!editor->pane->is_typing) {
        shell_focus(editor->pane);
        editor->pane->is_typing = true;
    }
    const struct checker *check = session_job(editor->pane->session, &checker_type);
    editor->lacks_oclgrind |= check && check->is_missing;
    build_marks_update(&editor->marks);
}
