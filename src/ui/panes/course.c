/* The Lessons screen: the course, and how far the learner has come. */
#include "ui/panes/lesson.h"

#include "base/path.h"

struct lesson_session *course_lessons(struct app *app)
{
    if (app->lessons)
        return app->lessons;
    struct lesson_session *lessons = app->lessons =
        lesson_session_create(options_get(app->options, OPTION_LESSONS), app_changed, app);
    size_t *cursor = &app->course.list.cursor;
    while (*cursor + 1 < lessons->course.count &&
           lesson_progress_get(&lessons->progress, &lessons->course.lessons[*cursor]).is_passed)
        ++*cursor;
    return lessons;
}

void course_open_lesson(struct app *app, const struct lesson *lesson)
{
    struct findings findings = {0};
    struct experiment experiment = {0};
    const struct course *course = &app->lessons->course;
    app->course.list.cursor = (size_t)(lesson - course->lessons);
    if (lesson == app->lessons->lesson)
        app_focus(app, PANE_LESSON);
    else if (course_open(course, lesson, &experiment, &findings))
        documents_open(app, experiment.path);
    if (findings.count)
        app_say_finding(app, &findings.items[0]);
    experiment_free(&experiment);
    findings_free(&findings);
}

static const struct lesson *selected_lesson(const struct app *app)
{
    const struct course *course = &app->lessons->course;
    return course->count ? &course->lessons[MIN(app->course.list.cursor, course->count - 1)] : NULL;
}

static void course_draw(struct app *app, struct panel *panel)
{
    const struct lesson_session *lessons = app->lessons;
    const struct course *course = &lessons->course;
    struct scroller *list = &app->course.list;
    scroller_fit(list, course->count, panel->inside.height);
    for (size_t i = list->top; i < MIN(course->count, list->top + list->height); i++) {
        struct lesson_record record = lesson_progress_get(&lessons->progress, &course->lessons[i]);
        struct pen pen = list_pen(panel, list, i);
        pen_write(&pen, record.is_passed ? STYLE_GOOD : STYLE_NOTE,
                  record.is_passed    ? "✓"
                  : record.is_started ? "·"
                                      : " ");
        pen_format(&pen, STYLE_DIM, "%3zu ", i + 1);
        pen_finish(&pen, STYLE_TEXT, course->lessons[i].title);
    }
    canvas_scrollbar(panel->frame, list->top, list->height, course->count);
    pen_format(&panel->remark, STYLE_GOOD, " %zu of %zu passed ",
               lesson_session_passed_count(lessons), course->count);
    if (course->count)
        app->hint = pool_format(
            panel->pool, "Your copy: %s",
            path_brief(panel->pool, course_copy_path(panel->pool, course, selected_lesson(app))));
}

static bool open_selected(struct app *app, enum action action)
{
    if (action == ACTION_OPEN && selected_lesson(app))
        course_open_lesson(app, selected_lesson(app));
    return action == ACTION_OPEN;
}

static bool course_act(struct app *app, enum action action)
{
    app->course.page = (struct scroller){0};
    return scroller_act(&app->course.list, action) || open_selected(app, action);
}

static void course_click(struct app *app, int x, int y)
{
    struct scroller *list = &app->course.list;
    (void)x;
    if (list->cursor == list->top + (size_t)y)
        open_selected(app, ACTION_OPEN);
    else
        list->cursor = list->top + (size_t)y;
}

const struct pane course_pane = {
    .name = "Lessons",
    .help = "A first course in OpenCL. Each lesson has a kernel to complete or mend. ✓ marks those "
            "that you have passed, and · those that you have begun. Your copy of a kernel is never "
            "overwritten; delete it to start afresh. --lessons DIR shows a teacher's own course.",
    .draw = course_draw,
    .act = course_act,
    .click = course_click,
};

static void about_draw(struct app *app, struct panel *panel)
{
    const struct findings *findings = &app->lessons->course.findings;
    const struct lesson *lesson = selected_lesson(app);
    struct entry_lines lines = {0};
    for (size_t i = 0; i < findings->count; i++)
        entry_add_finding(panel, &lines, &findings->items[i]);
    if (lesson) {
        lesson_add_passage(panel, &lines, STYLE_NOTE, lesson->description);
        lesson_add_passage(
            panel, &lines, STYLE_TEXT,
            pool_format(panel->pool, "%s%s", lines.count ? "\n" : "", lesson->text.task));
    }
    lesson_draw_lines(panel, &app->course.page, &lines);
}

static bool about_act(struct app *app, enum action action)
{
    return scroller_act(&app->course.page, action) || open_selected(app, action);
}

const struct pane about_pane = {
    .name = "About",
    .help = "What the selected lesson teaches, and its task.",
    .draw = about_draw,
    .act = about_act,
};
