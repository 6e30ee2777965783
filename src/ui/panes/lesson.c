/* The Lesson pane: the task, the hints that were asked for, and the check's verdict. */
#include "base/file.h"
#include "ui/panes/panes.h"
#include "ui/widgets/widgets.h"

#include <string.h>

struct lesson_view {
    struct pane pane;
    struct entry_list page;
    enum { JUMP_NOWHERE, JUMP_TO_HINT, JUMP_TO_VERDICT } jump; /* at the next layout */
    size_t checks_seen;
    bool verdict_shows, has_shown_todo, was_editing;
    const char *solution; /* as a passage; NULL until it is asked for */
};

/* Returns its line. */
static size_t add_heading(struct entry_list *page, enum style style, const char *text)
{
    lesson_page_add(page, style, pool_format(page->pane->panel.pool, "\n%s", text));
    return page->count - 1;
}

static size_t add_verdict(const struct lesson_session *lessons, struct entry_list *page)
{
    static const char *const signs[GRADE_COUNT] = {"· ", "✓ ", "✗ ", "- "};
    static const enum style styles[GRADE_COUNT] = {STYLE_DIM, STYLE_GOOD, STYLE_ERROR, STYLE_DIM};
    const struct grader *grader = lessons->grader;
    const struct grader_case *failure = grader_first_failure(grader);
    struct pool *pool = page->pane->panel.pool;
    const char *heading =
        failure ? pool_format(pool, "Not passed yet. This check fails: %s", failure->label)
        : grader->lacks_check ? "Nothing failed, but not every check could run."
                              : "Passed!";
    size_t first = add_heading(page, failure ? STYLE_ERROR : STYLE_GOOD, heading);
    if (failure)
        entry_add_finding(page, &failure->findings.items[0]);
    else
        lesson_page_add(page, STYLE_TEXT, lessons->lesson->text.afterwards);
    add_heading(page, STYLE_NOTE, "All checks");
    for (size_t i = 0; i < grader->case_count; i++) {
        const struct grader_case *one = &grader->cases[i];
        entry_add_text(page, styles[one->verdict], signs[one->verdict], STYLE_TEXT, one->label);
        if (one->verdict == GRADE_SKIPPED && one->findings.count)
            entry_add_finding(page, &one->findings.items[0]);
    }
    return first;
}

static bool has_verdict(const struct lesson_session *lessons)
{
    return job_is_finished(JOB_OF(lessons->grader));
}

static struct label lesson_badge(const void *state)
{
    const struct lesson_session *lessons = ((const struct pane *)state)->shell->lessons;
    return label_format("%s", !has_verdict(lessons)            ? "…"
                              : grader_passed(lessons->grader) ? "✓"
                                                               : "✗");
}

static bool is_lesson(const void *state)
{
    return ((const struct pane *)state)->shell->lessons->lesson;
}

static void lesson_notify(void *state, enum shell_event event)
{
    struct pane *pane = state;
    const struct experiment *opened = session_experiment(pane->session);
    if (event == EVENT_OPENED && is_lesson(pane))
        shell_focus(pane);
    else if (event == EVENT_OPENED && opened->path &&
             experiment_section(opened, SECTION_LESSON, ""))
        shell_say(
            pane->shell, STYLE_NOTE,
            "This file is a lesson. To get its text and checks, run: clexplore --lessons FOLDER");
}

static void show_first_todo(struct lesson_view *view)
{
    const struct runner *runner = session_runner(view->pane.session);
    if (view->has_shown_todo || !runner || !runner_source(runner)->file_count)
        return;
    const char *text = runner_source(runner)->files[0].text;
    const char *todo = strstr(text, "TODO");
    unsigned line = 1;
    for (; todo && text < todo; text++)
        line += *text == '\n';
    shell_show(view->pane.shell, SUBJECT_SOURCE, (struct place){.line = line});
    view->has_shown_todo = true;
}

/* Starts checks, and tells the verdict of one that has just ended. */
static void lesson_update(void *state)
{
    struct lesson_view *view = state;
    struct shell *shell = view->pane.shell;
    struct lesson_session *lessons = shell->lessons;
    lesson_session_follow(lessons, view->pane.session);
    if (lessons->trouble)
        shell_say(shell, STYLE_WARNING, "Your progress cannot be saved: %s.", lessons->trouble);
    lessons->trouble = NULL;
    if (lessons->lesson)
        show_first_todo(view);
    if (view->verdict_shows && !has_verdict(lessons)) {
        shell_say(shell, STYLE_NOTE, "Checking…");
        view->jump = JUMP_TO_VERDICT; /* there is none now, so to the start of the task */
    }
    view->verdict_shows &= has_verdict(lessons);
    if (!lessons->lesson || view->checks_seen == lessons->checks_ended || !has_verdict(lessons))
        return;
    view->checks_seen = lessons->checks_ended;
    view->verdict_shows = true;
    bool has_passed = grader_passed(lessons->grader);
    /* The starter is meant to fail, and the task is being read. */
    if (view->checks_seen == 1 && !has_passed)
        return;
    view->jump = view->checks_seen > 1 ? JUMP_TO_VERDICT : JUMP_NOWHERE;
    if (has_passed && lessons->grader->lacks_check)
        shell_say(
            shell, STYLE_WARNING,
            "Nothing failed, but not every check could run. {next-lesson} opens the next lesson.");
    else if (has_passed)
        shell_say(shell, STYLE_GOOD,
                  "✓ This passes all checks. {next-lesson} opens the next lesson.");
    else
        shell_say(shell, STYLE_WARNING, "✗ Not passed yet. This check fails: %s.%s",
                  grader_first_failure(lessons->grader)->label,
                  view->pane.is_on_top ? "" : " Press {lesson} to see why.");
}

static size_t task_line(const struct entry_list *page)
{
    for (size_t i = 0; i < page->count; i++) {
        if (str_starts(page->items[i].text, "Task:"))
            return i;
    }
    return 0;
}

static void lesson_layout(void *state)
{
    struct lesson_view *view = state;
    const struct lesson_session *lessons = view->pane.shell->lessons;
    const struct strings *hints = &lessons->lesson->text.hints;
    struct entry_list *page = &view->page;
    size_t hint = 0;
    entry_list_start(page, &view->pane, NULL);
    lesson_page_add(page, STYLE_TEXT, lessons->lesson->text.task);
    for (size_t i = 0; i < lesson_progress_get(&lessons->progress, lessons->lesson).hints_seen;
         i++) {
        hint = add_heading(page, STYLE_NOTE,
                           label_format("Hint %zu of %zu", i + 1, hints->count).text);
        lesson_page_add(page, STYLE_TEXT, hints->items[i]);
    }
    if (view->solution) {
        hint = add_heading(page, STYLE_NOTE, "A solution");
        lesson_page_add(page, STYLE_ERROR, view->solution);
    }
    size_t verdict = has_verdict(lessons) ? add_verdict(lessons, page) : 0;
    if (view->jump)
        view->pane.rows.cursor = view->jump == JUMP_TO_HINT ? hint : verdict;
    bool is_editing = pane_is_editing(view->pane.shell->focus);
    if (is_editing && !view->pane.rows.cursor && (view->jump || !view->was_editing))
        view->pane.rows.cursor = task_line(page); /* the pane may now have only a few rows */
    view->was_editing = is_editing;
    view->jump = JUMP_NOWHERE;
    scroller_fit_page(&view->pane.rows, view->page.count, view->pane.panel.inside.height);
}

static void lesson_draw(const void *state, struct panel *panel)
{
    const struct lesson_view *view = state;
    const struct lesson_session *lessons = view->pane.shell->lessons;
    lesson_page_draw(&view->page);
    pen_write_at_end(&panel->title, STYLE_VALUE,
                     pool_format(panel->pool, " %zu. %s ",
                                 (size_t)(lessons->lesson - lessons->course.lessons) + 1,
                                 lessons->lesson->title));
    panel->hint = !has_verdict(lessons) ? "Checking…"
                  : grader_passed(lessons->grader)
                      ? "✓ Passed. {next-lesson} opens the next lesson."
                      : "✗ Not passed yet. Press {edit} to edit the kernel; each save checks it.";
}

static void on_solution_answer(void *state, struct menu_choice choice)
{
    struct lesson_view *view = state;
    struct lesson_session *lessons = view->pane.shell->lessons;
    char *text;
    if (choice.index == 0)
        return;
    lesson_session_note(lessons, (struct lesson_record){.saw_solution = true});
    view->solution = file_read_text(&view->pane.pool, lessons->lesson->solution, MEBIBYTE, &text);
    if (!view->solution)
        view->solution = str_replace_all(
            &view->pane.pool, pool_format(&view->pane.pool, LESSON_CODE_INDENT "%s", text), "\n",
            "\n" LESSON_CODE_INDENT);
    view->jump = JUMP_TO_HINT;
}

static void show_lesson(void *state)
{
    struct pane *pane = state;
    if (is_lesson(pane))
        shell_focus(pane);
    else
        shell_say(pane->shell, STYLE_NOTE, "No lesson is open. Press {lessons} to pick one.");
}

static void give_hint(void *state)
{
    struct lesson_view *view = state;
    struct shell *shell = view->pane.shell;
    const struct lesson *lesson = shell->lessons->lesson;
    show_lesson(view);
    if (!lesson)
        return;
    size_t seen = lesson_progress_get(&shell->lessons->progress, lesson).hints_seen;
    view->jump = JUMP_TO_HINT;
    if (seen < lesson->text.hints.count) {
        lesson_session_note(shell->lessons, (struct lesson_record){.hints_seen = seen + 1});
    } else if (lesson->solution && !view->solution) {
        dialog_menu(shell->dialog, "There are no more hints",
                    (struct menu){on_solution_answer, view});
        dialog_add_item(shell->dialog, 'n', "Keep trying", "");
        dialog_add_item(shell->dialog, 'y', "Show a solution", "");
    } else {
        shell_say(shell, STYLE_NOTE, "There are no more hints.");
    }
}

static void next_lesson(void *state)
{
    struct shell *shell = ((struct pane *)state)->shell;
    const struct course *course = &shell->lessons->course;
    const struct lesson *lesson = shell->lessons->lesson;
    show_lesson(state);
    if (lesson && lesson + 1 < course->lessons + course->count)
        course_open_lesson(shell, lesson + 1);
    else if (lesson)
        shell_go_to(shell, SUBJECT_COURSE);
}

/* clang-format off */
static const struct key lesson_keys[] = {
    {"edit", {'e', INPUT_ENTER}, 9, "edit", "edit your copy of the kernel; each save checks it"},
    {"hint", {'H'}, 9, "hint", "show the next hint; after the last hint, a solution", give_hint},
    {"next-lesson", {'N'}, 9, "next lesson", "open the next lesson", next_lesson},
    {"lesson", {'L'}, 0, "lesson", "see the lesson's text", show_lesson, IN_OTHER_PANES, 3},
    {"hint", {'H'}, 0, "hint", "show the lesson's next hint", give_hint, IN_OTHER_PANES, 3},
    {"next-lesson", {'N'}, 0, "next lesson", "open the next lesson", next_lesson, IN_OTHER_PANES, 3},
    {0}};
/* clang-format on */

const struct pane_type lesson_pane = {
    .name = "Lesson",
    .help = "The task, your hints, and the result of the checks. Press {edit} to edit your copy of "
            "the kernel, or use any editor. Each save runs the kernel. It is then checked with "
            "other sizes and other data.\n"
            "Changes in the Launch pane do not affect the checks, so you can try anything there.",
    .size = sizeof(struct lesson_view),
    .keys = lesson_keys,
    .subject = SUBJECT_LESSON,
    .notify = lesson_notify,
    .update = lesson_update,
    .is_present = is_lesson,
    .layout = lesson_layout,
    .draw = lesson_draw,
    .badge = lesson_badge,
};
