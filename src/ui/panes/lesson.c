/* The workbench's Lesson pane: the task, the hints that were asked for, and the check's verdict. */
#include "ui/panes/lesson.h"

#include "base/file.h"

#include <string.h>

void lesson_add_passage(struct panel *panel, struct entry_lines *lines, enum style style,
                        const char *text)
{
    struct strings paragraphs = strings_lines(panel->pool, text);
    for (size_t i = 0; i < paragraphs.count; i++) {
        const char *paragraph = paragraphs.items[i];
        bool is_code = str_starts(paragraph, LESSON_CODE_INDENT);
        bool is_task = str_starts(paragraph, "Task:");
        struct strings wrapped =
            text_wrap(panel->pool, paragraph, is_code ? INT16_MAX : panel->inside.width);
        for (size_t line = 0; line < MAX(wrapped.count, 1); line++)
            *POOL_APPEND(panel->pool, lines->items, lines->count) =
                (struct entry_line){.style = is_code   ? STYLE_BUILTIN
                                             : is_task ? STYLE_HEADING
                                                       : style,
                                    .lead = "",
                                    .text = wrapped.count ? wrapped.items[line] : ""};
    }
}

void lesson_draw_lines(struct panel *panel, struct scroller *page, const struct entry_lines *lines)
{
    bool in_code = false; /* both may span lines */
    bool in_bold = false;
    scroller_fit_page(page, lines->count, panel->inside.height);
    for (size_t i = 0; i < MIN(lines->count, page->top + page->height); i++) {
        const struct entry_line *line = &lines->items[i];
        struct pen pen = pen_on(panel->inside, i < page->top ? -1 : (int)(i - page->top));
        in_code &= *line->text != '\0';
        in_bold &= *line->text != '\0';
        pen_write(&pen, line->lead_style, line->lead);
        bool has_marks = !str_starts(line->text, LESSON_CODE_INDENT);
        for (const char *at = line->text; *at;) {
            bool is_code_mark = has_marks && *at == '`';
            bool is_bold_mark = has_marks && !in_code && str_starts(at, "**");
            size_t length =
                is_code_mark || is_bold_mark ? 1U + is_bold_mark : 1 + strcspn(at + 1, "`*");
            if (!is_code_mark && !is_bold_mark)
                pen_write_part(&pen,
                               in_code   ? STYLE_BUILTIN
                               : in_bold ? STYLE_HEADING
                                         : line->style,
                               at, length);
            in_code ^= is_code_mark;
            in_bold ^= is_bold_mark;
            at += length;
        }
    }
    canvas_scrollbar(panel->frame, page->top, page->height, lines->count);
}

/* Returns its line. */
static size_t add_heading(struct panel *panel, struct entry_lines *lines, enum style style,
                          const char *text)
{
    lesson_add_passage(panel, lines, style, pool_format(panel->pool, "\n%s", text));
    return lines->count - 1;
}

static size_t add_hints(const struct lesson_session *lessons, bool with_solution,
                        struct panel *panel, struct entry_lines *lines)
{
    const struct lesson *lesson = lessons->lesson;
    size_t newest = 0;
    for (size_t i = 0; i < lesson_progress_get(&lessons->progress, lesson).hints_seen; i++) {
        newest = add_heading(panel, lines, STYLE_NOTE,
                             label_format("Hint %zu of %zu", i + 1, lesson->text.hints.count).text);
        lesson_add_passage(panel, lines, STYLE_TEXT, lesson->text.hints.items[i]);
    }
    if (!with_solution)
        return newest;
    char *text;
    const char *failure = file_read_text(panel->pool, lesson->solution, MEBIBYTE, &text);
    newest = add_heading(panel, lines, STYLE_NOTE, "A solution");
    lesson_add_passage(
        panel, lines, STYLE_ERROR,
        failure
            ? failure
            : str_replace_all(panel->pool, pool_format(panel->pool, LESSON_CODE_INDENT "%s", text),
                              "\n", "\n" LESSON_CODE_INDENT));
    return newest;
}

static size_t add_verdict(const struct lesson_session *lessons, struct panel *panel,
                          struct entry_lines *lines)
{
    static const char *const signs[GRADE_COUNT] = {"· ", "✓ ", "✗ ", "- "};
    static const enum style styles[GRADE_COUNT] = {STYLE_DIM, STYLE_GOOD, STYLE_ERROR, STYLE_DIM};
    const struct grader *grader = lessons->grader;
    const struct grader_case *failure = grader_first_failure(grader);
    size_t first = add_heading(
        panel, lines, failure ? STYLE_ERROR : STYLE_GOOD,
        failure ? pool_format(panel->pool, "Not yet. This check fails: %s", failure->label)
                : "Passed!");
    entry_begin(lines);
    if (failure)
        entry_add_finding(panel, lines, &failure->findings.items[0]);
    else
        lesson_add_passage(panel, lines, STYLE_TEXT, lessons->lesson->text.afterwards);
    add_heading(panel, lines, STYLE_NOTE, "All checks");
    for (size_t i = 0; i < grader->case_count; i++) {
        const struct grader_case *one = &grader->cases[i];
        entry_add_text(panel, lines, styles[one->verdict], signs[one->verdict], STYLE_TEXT,
                       one->label);
        if (one->verdict == GRADE_SKIPPED && one->findings.count)
            entry_add_finding(panel, lines, &one->findings.items[0]);
    }
    return first;
}

static bool has_verdict(const struct lesson_session *lessons)
{
    return job_is_finished(JOB_OF(lessons->grader));
}

static const char *lesson_badge(struct app *app)
{
    return !has_verdict(app->lessons) ? "…" : grader_passed(app->lessons->grader) ? "✓" : "✗";
}

static void show_first_todo(struct app *app)
{
    const struct runner *runner = session_runner(app->session);
    if (app->lesson.has_shown_todo || !runner || !runner_source(runner)->file_count)
        return;
    const char *text = runner_source(runner)->files[0].text;
    const char *todo = strstr(text, "TODO");
    unsigned line = 1;
    for (; todo && text < todo; text++)
        line += *text == '\n';
    source_show(app, (struct place){.line = line});
    app->lesson.has_shown_todo = true;
}

void lesson_announce(struct app *app)
{
    struct lesson_session *lessons = app->lessons;
    struct lesson_view *view = &app->lesson;
    if (lessons->trouble)
        app_say(app, STYLE_WARNING, "Your progress cannot be kept: %s.", lessons->trouble);
    lessons->trouble = NULL;
    if (lessons->lesson)
        show_first_todo(app);
    if (view->verdict_shows && !has_verdict(lessons))
        app_say(app, STYLE_NOTE, "Checking…");
    view->verdict_shows &= has_verdict(lessons);
    if (!lessons->lesson || view->checks_seen == lessons->checks_ended || !has_verdict(lessons))
        return;
    view->checks_seen = lessons->checks_ended;
    view->verdict_shows = true;
    bool has_passed = grader_passed(lessons->grader);
    if (view->checks_seen == 1 &&
        !has_passed) /* the starter is meant to fail, and the task is being read */
        return;
    view->jump = view->checks_seen > 1 ? JUMP_TO_VERDICT : JUMP_NOWHERE;
    if (has_passed)
        app_say(app, STYLE_GOOD, "✓ This passes all checks. {next-lesson} opens the next lesson.");
    else
        app_say(app, STYLE_WARNING, "✗ Not yet: it fails the check \"%s\".%s",
                grader_first_failure(lessons->grader)->label,
                app->arrangement.is_on_top[PANE_LESSON] ? "" : " {lesson} tells why.");
}

static void lesson_draw(struct app *app, struct panel *panel)
{
    const struct lesson_session *lessons = app->lessons;
    struct lesson_view *view = &app->lesson;
    struct entry_lines lines = {0};
    lesson_add_passage(panel, &lines, STYLE_TEXT, lessons->lesson->text.task);
    size_t hint = add_hints(lessons, view->shows_solution, panel, &lines);
    size_t verdict = has_verdict(lessons) ? add_verdict(lessons, panel, &lines) : 0;
    if (view->jump)
        view->page.top = view->page.cursor = view->jump == JUMP_TO_HINT ? hint : verdict;
    view->jump = JUMP_NOWHERE;
    lesson_draw_lines(panel, &view->page, &lines);
    pen_write_at_end(&panel->title, STYLE_VALUE,
                     pool_format(panel->pool, " %zu. %s ",
                                 (size_t)(lessons->lesson - lessons->course.lessons) + 1,
                                 lessons->lesson->title));
    if (panel->has_focus)
        app->hint = !has_verdict(lessons) ? "Checking…"
                    : grader_passed(lessons->grader)
                        ? "✓ Passed. {next-lesson} opens the next lesson."
                        : "✗ Not passed yet. Press {edit} to edit the kernel; each save checks it.";
}

static void on_solution_answer(struct app *app, size_t index, const char *name)
{
    (void)name;
    if (index == 0)
        return;
    lesson_session_note(app->lessons, (struct lesson_record){.saw_solution = true});
    app->lesson.shows_solution = true;
    app->lesson.jump = JUMP_TO_HINT;
}

static void give_hint(struct app *app)
{
    static const struct menu_item answers[] = {{'n', "Keep trying", ""},
                                               {'y', "Show a solution", ""}};
    const struct lesson *lesson = app->lessons->lesson;
    size_t seen = lesson_progress_get(&app->lessons->progress, lesson).hints_seen;
    app->lesson.jump = JUMP_TO_HINT;
    if (seen < lesson->text.hints.count)
        lesson_session_note(app->lessons, (struct lesson_record){.hints_seen = seen + 1});
    else if (lesson->solution && !app->lesson.shows_solution)
        dialog_menu(app, "There are no more hints", answers, COUNT_OF(answers), 0,
                    on_solution_answer);
    else
        app_say(app, STYLE_NOTE, "There are no more hints.");
}

void lesson_command(struct app *app, enum action action)
{
    const struct lesson_session *lessons = app->lessons;
    if (!lessons || !lessons->lesson) {
        app_say(app, STYLE_NOTE, "This is no lesson; press {lessons} to pick one.");
        return;
    }
    app_focus(app, PANE_LESSON);
    if (action == ACTION_HINT)
        give_hint(app);
    else if (action == ACTION_NEXT_LESSON &&
             lessons->lesson + 1 < lessons->course.lessons + lessons->course.count)
        course_open_lesson(app, lessons->lesson + 1);
    else if (action == ACTION_NEXT_LESSON)
        app_focus(app, PANE_COURSE);
}

static bool lesson_act(struct app *app, enum action action)
{
    return scroller_act(&app->lesson.page, action);
}

const struct pane lesson_pane = {
    .name = "Lesson",
    .help =
        "The task, your hints, and below them the verdict. You edit a copy of the kernel in "
        "your own folder, with {edit} or in any editor. Each save runs it here, and then checks it "
        "at other sizes with other data. What you change in the form does not count for that, "
        "so try things out.",
    .draw = lesson_draw,
    .act = lesson_act,
    .badge = lesson_badge,
};
