/* `clexplore grade`: finds the lessons and the submissions, and has them marked. */
#include "cli/grade_report.h"

#include "base/file.h"
#include "base/path.h"
#include "core/experiment/experiment_file.h"
#include "engine/lessons/course.h"
#include "engine/platform/packages.h"

struct grading {
    struct console console;
    struct course course;
    struct lesson from_file;
    struct gradebook book;
    size_t printed; /* students */
};

/* A lesson of that name may be in the folder, and be broken. */
static void report_unknown(struct grading *grading, const char *name)
{
    struct course *course = &grading->course;
    struct strings names = {0};
    for (size_t i = 0; i < course->count; i++)
        strings_add(&course->pool, &names, course->lessons[i].name);
    findings_merge(&grading->console.findings, &course->findings);
    if (!course->count)
        return;
    findings_input_error(&grading->console.findings, "input-unknown-lesson", NOWHERE,
                         "there is no%s lesson named '%s'",
                         findings_first_error(&course->findings) ? " usable" : "", name);
    findings_suggest(
        &grading->console.findings,
        str_ends_nocase(name, ".cl") || str_ends_nocase(name, ".zip")
            ? "name the lesson first: clexplore grade LESSON PATH..."
            : strings_suggest(&course->pool, &names, lesson_name(&course->pool, name)));
}

/* Its folder's other lessons tell which of a student's files are not for this one. */
static const struct lesson *open_lesson_file(struct grading *grading, const char *path)
{
    struct experiment file;
    bool loaded = experiment_load(path, &file, &grading->console.findings) &&
                  lesson_load(&file, &grading->from_file, &grading->console.findings);
    experiment_free(&file);
    if (!loaded)
        return NULL;
    grading->course = course_load(path_folder(&grading->console.pool, path));
    for (size_t i = 0; i < grading->course.count; i++) {
        if (file_same(grading->course.lessons[i].path, path))
            return &grading->course.lessons[i];
    }
    course_free(&grading->course);
    return &grading->from_file;
}

static bool find_lessons(struct grading *grading, const char *what)
{
    struct gradebook *book = &grading->book;
    struct course *course = &grading->course;
    book->lesson_count = 1;
    if (experiment_file_recognised(what))
        return (book->lessons = open_lesson_file(grading, what));
    *course = course_load(options_get(grading->console.options, OPTION_LESSONS));
    if ((book->lessons = course_find(course, what)))
        return true;
    if (!str_equal(what, "all") && !file_is_folder(what)) {
        report_unknown(grading, what);
        return false;
    }
    if (!str_equal(what, "all")) {
        course_free(course);
        *course = course_load(what);
    }
    book->lessons = course->lessons;
    book->lesson_count = course->count;
    book->is_course = true;
    findings_merge(&grading->console.findings, &course->findings);
    return !findings_first_error(&course->findings); /* or every total would lack a lesson */
}

static bool find_handins(struct grading *grading)
{
    struct console *console = &grading->console;
    struct gradebook *book = &grading->book;
    const struct course *course = &grading->course;
    struct handins_request request = {
        &console->options->submissions, course->count ? course->lessons : book->lessons,
        MAX(course->count, 1), book->lesson_count > 1 ? NULL : book->lessons,
        options_get(console->options, OPTION_FEEDBACK)};
    return handins_find(&request, &book->handins, &console->findings) &&
           grade_files_may_be_written(console, book);
}

static void open_sandbox(struct grading *grading)
{
    struct console *console = &grading->console;
    struct pool *pool = &console->pool;
    struct sandbox *sandbox = &grading->book.sandbox;
    const struct strings *paths = &console->options->submissions;
    if (options_get(console->options, OPTION_NO_SANDBOX))
        return;
    *sandbox = sandbox_open(pool);
    for (size_t i = 0; i < grading->book.lesson_count; i++) {
        const struct lesson *lesson = &grading->book.lessons[i];
        sandbox_hide(pool, sandbox, path_folder(pool, lesson->path));
        if (lesson->solution)
            sandbox_hide(pool, sandbox, lesson->solution);
    }
    for (size_t i = 0; i < paths->count; i++)
        sandbox_hide(pool, sandbox,
                     file_is_folder(paths->items[i]) ? paths->items[i]
                                                     : path_folder(pool, paths->items[i]));
    if (sandbox->state == SANDBOX_BROKEN) {
        findings_add(&console->findings, "driver-sandbox-broken", SEVERITY_WARNING, NOWHERE,
                     "bubblewrap is installed, but cannot work here, so the code had your "
                     "permissions: %s",
                     sandbox->failure);
        findings_fix(&console->findings, "allow user namespaces, or grade under an account or in a "
                                         "container that holds nothing else");
    } else if (sandbox->state == SANDBOX_MISSING && grading->book.handins.count > 1) {
        findings_add(&console->findings, "driver-sandbox-missing", SEVERITY_WARNING, NOWHERE,
                     "bubblewrap is not installed, so the code had your permissions");
        findings_suggest(&console->findings, packages_install(pool, PACKAGE_BUBBLEWRAP));
    }
}

static void print_new_students(void *context)
{
    struct grading *grading = context;
    const struct gradebook *book = &grading->book;
    while (!grading->console.json && grading->printed < book->handins.count &&
           (grading->printed + 1) * book->lesson_count <= book->marking->scored) {
        console_clear_progress(&grading->console);
        grade_print_student(book, grading->printed++);
    }
}

/* Returns whether there are marks. */
static bool mark_all(struct grading *grading)
{
    struct console *console = &grading->console;
    struct gradebook *book = &grading->book;
    const struct device *device = console_choose_device(console);
    if (!device)
        return false;
    open_sandbox(grading);
    struct job_owner owner = console_job_owner(console);
    owner.sandbox = &book->sandbox;
    owner.changed = print_new_students;
    owner.context = grading;
    book->marking = marking_create(owner, device, &console->options->run, console->options->seed);
    if (options_get(console->options, OPTION_CHECK_COURSE))
        grade_course_add(console, book);
    for (size_t i = 0; i < book->handins.count; i++) {
        for (size_t lesson = 0; lesson < book->lesson_count; lesson++)
            marking_add(book->marking, &book->lessons[lesson],
                        book->handins.students[i].handins[lesson]);
    }
    job_start(&book->marking->job);
    console_await_job(console, &book->marking->job);
    console->lacks_device = findings_first_error(&book->marking->job.findings);
    return !console->interrupted_by && !console->lacks_device;
}

static int report(struct grading *grading)
{
    struct console *console = &grading->console;
    const struct gradebook *book = &grading->book;
    bool has_bad_input = false, has[MARK_RESULT_COUNT] = {0};
    for (size_t i = 0; i < book->marking->count; i++) {
        const struct mark *mark = &book->marking->entries[i].mark;
        has[mark->result] = true;
        has_bad_input |= mark->has_bad_input;
    }
    if (options_get(console->options, OPTION_CHECK_COURSE))
        return grade_course_report(console, book);
    if (!console->json)
        grade_print_summary(book);
    console_report(console, grade_json(book));
    if (has_bad_input || findings_has_input_error(&console->findings))
        return EXIT_BAD_INPUT;
    bool has_failure = has[MARK_FAILED] || has[MARK_MISSING];
    if (has[MARK_NOT_GRADED] || (has[MARK_UNCHECKED] && !has_failure))
        return EXIT_NO_DEVICE;
    return has_failure ? EXIT_KERNEL_FAILED : console_exit_code(console);
}

static bool check_operands(struct console *console)
{
    const struct options *options = console->options;
    struct findings *findings = &console->findings;
    bool checks_course = options_get(options, OPTION_CHECK_COURSE);
    if (!console_wants_one_device(console, "grading runs on one device"))
        return false;
    if (checks_course && (options->submissions.count || options_get(options, OPTION_CSV) ||
                          options_get(options, OPTION_FEEDBACK)))
        return findings_input_error(findings, "input-check-course-alone", NOWHERE,
                                    "--check-course takes no submissions, --csv or --feedback");
    if (checks_course ? options->what != NULL : options->submissions.count > 0)
        return true;
    findings_input_error(findings, "input-missing-argument", NOWHERE, "grade needs a lesson, %s",
                         checks_course ? "a folder of lessons, or `all`"
                                       : "and then the files or folders to check");
    findings_fix(findings, "try `clexplore grade bounds mine.cl`; `clexplore kernels` lists the "
                           "lessons");
    return false;
}

int cli_grade(const struct options *options)
{
    struct grading grading = {0};
    struct console *console = &grading.console;
    console_open(console, options);
    bool has_marks = check_operands(console) && find_lessons(&grading, options->what) &&
                     (options_get(options, OPTION_CHECK_COURSE) || find_handins(&grading)) &&
                     mark_all(&grading);
    if (has_marks)
        grade_files_write(console, &grading.book);
    int code = console_exit_code(console);
    if (console_finish_waiting(console) && has_marks)
        code = report(&grading);
    else if (!console->interrupted_by)
        console_print_failure(options, &console->findings);
    job_free(JOB_OF(grading.book.marking));
    handins_free(&grading.book.handins);
    lesson_free(&grading.from_file);
    course_free(&grading.course);
    return console_close(console, code);
}
