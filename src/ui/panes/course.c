/* The Lessons screen: the course, and how far the learner has come. */
#include "base/path.h"
#include "ui/panes/panes.h"
#include "ui/shell/documents.h"
#include "ui/widgets/widgets.h"

struct about_view {
    struct pane pane;
    struct entry_list page;
};

/* The cursor starts on the first lesson that is not passed. */
static void course_notify(void *state, enum shell_event event)
{
    struct pane *pane = state;
    struct scroller *list = &pane->rows;
    if (event == EVENT_DRIVER_ANSWERED || list->count)
        return;
    const struct lesson_session *lessons = shell_lessons(pane->shell);
    list->count = lessons->course.count;
    while (
        list->cursor + 1 < list->count &&
        lesson_progress_get(&lessons->progress, &lessons->course.lessons[list->cursor]).is_passed)
        list->cursor++;
}

void course_open_lesson(struct shell *shell, const struct lesson *lesson)
{
    struct pane *list = shell_pane(shell, &course_pane);
    struct findings findings = {0};
    struct experiment experiment = {0};
    const struct course *course = &shell->lessons->course;
    list->rows.cursor = (size_t)(lesson - course->lessons);
    if (lesson == shell->lessons->lesson)
        shell_go_to(shell, SUBJECT_LESSON);
    else if (course_open(course, lesson, &experiment, &findings))
        documents_open(shell, experiment.path);
    if (findings.count)
        shell_say_finding(shell, &findings.items[0]);
    experiment_free(&experiment);
    findings_free(&findings);
}

static const struct lesson *selected_lesson(const struct shell *shell)
{
    const struct pane *list = shell_pane(shell, &course_pane);
    const struct course *course = &shell->lessons->course;
    return course->count ? &course->lessons[MIN(list->rows.cursor, course->count - 1)] : NULL;
}

static const char *copy_hint(const struct shell *shell, struct pool *pool)
{
    const struct lesson *lesson = selected_lesson(shell);
    const char *path = lesson ? course_copy_path(pool, &shell->lessons->course, lesson) : NULL;
    return path ? pool_format(pool, "Your copy: %s", path_brief(pool, path)) : NULL;
}

static void course_layout(void *state)
{
    struct pane *pane = state;
    scroller_fit(&pane->rows, pane->shell->lessons->course.count, pane->panel.inside.height);
}

static void course_draw(const void *state, struct panel *panel)
{
    const struct pane *pane = state;
    const struct lesson_session *lessons = pane->shell->lessons;
    const struct course *course = &lessons->course;
    const struct scroller *list = &pane->rows;
    for (size_t i = list->top; i < scroller_end(list); i++) {
        struct lesson_record record = lesson_progress_get(&lessons->progress, &course->lessons[i]);
        struct pen pen = list_pen(panel, list, i);
        pen_write(&pen, record.is_passed ? STYLE_GOOD : STYLE_NOTE,
                  record.is_passed    ? "✓"
                  : record.is_started ? "·"
                                      : " ");
        pen_format(&pen, STYLE_DIM, "%3zu ", i + 1);
        pen_finish(&pen, STYLE_TEXT, course->lessons[i].title);
    }
    list_scrollbar(panel, list);
    pen_format(&panel->remark, STYLE_GOOD, " %zu of %zu passed ",
               lesson_session_passed_count(lessons), course->count);
    panel->hint = copy_hint(pane->shell, panel->pool);
}

static void open_selected(void *state)
{
    struct shell *shell = ((struct pane *)state)->shell;
    if (selected_lesson(shell))
        course_open_lesson(shell, selected_lesson(shell));
}

static bool rewind_about(void *state)
{
    struct pane *about = shell_pane(((struct pane *)state)->shell, &about_pane);
    about->rows = (struct scroller){0};
    return true;
}

static void course_click(void *state, struct click click)
{
    if (scroller_click(&((struct pane *)state)->rows, click.row))
        open_selected(state);
}

/* clang-format off */
static const struct key course_keys[] = {
    {"open", {INPUT_ENTER}, 9, "open", "open your copy of this lesson on the workbench", open_selected, ON_SCREEN},
    {0}};
/* clang-format on */

const struct pane_type course_pane = {
    .name = "Lessons",
    .help = "A first course in OpenCL. In each lesson, you complete or fix a kernel. ✓ marks the "
            "lessons that you have passed, and · those that you have started.\n"
            "You work on your own copy of the kernel, which is never overwritten. To start again, "
            "delete that copy. To see a teacher's course, run `clexplore --lessons DIR`.",
    .keys = course_keys,
    .subject = SUBJECT_COURSE,
    .notify = course_notify,
    .layout = course_layout,
    .draw = course_draw,
    .prepare = rewind_about,
    .click = course_click,
};

static void about_layout(void *state)
{
    struct about_view *view = state;
    struct entry_list *page = &view->page;
    const struct lesson *lesson = selected_lesson(view->pane.shell);
    entry_list_start(page, &view->pane, &view->pane.shell->lessons->course.findings);
    if (lesson) {
        lesson_page_add(page, STYLE_NOTE, lesson->description);
        lesson_page_add(page, STYLE_TEXT, page->count ? "\n" : "");
        lesson_page_add(page, STYLE_TEXT, lesson->text.task);
    }
    scroller_fit_page(&view->pane.rows, page->count, view->pane.panel.inside.height);
}

static void about_draw(const void *state, struct panel *panel)
{
    const struct about_view *view = state;
    lesson_page_draw(&view->page);
    panel->hint = copy_hint(view->pane.shell, panel->pool);
}

const struct pane_type about_pane = {
    .name = "About",
    .help = "What the selected lesson teaches, and its task.",
    .size = sizeof(struct about_view),
    .layout = about_layout,
    .draw = about_draw,
};
