#include "engine/session/lesson_session.h"

#include <stdlib.h>
#include <string.h>

struct tutor *tutor_create(const char *folder, loop_callback *changed, void *context)
{
    struct tutor *tutor = xcalloc(1, sizeof *tutor);
    *tutor = (struct tutor){.course = course_load(folder), .changed = changed, .context = context};
    tutor->logbook = logbook_load(&tutor->course);
    return tutor;
}

void tutor_free(struct tutor *tutor)
{
    if (!tutor)
        return;
    grader_free(tutor->grader);
    logbook_free(&tutor->logbook);
    course_free(&tutor->course);
    free(tutor);
}

void tutor_note(struct tutor *tutor, struct standing news)
{
    tutor->trouble = logbook_note(&tutor->logbook, tutor->lesson, news);
}

void tutor_adopt(struct tutor *tutor, const struct experiment *experiment)
{
    grader_free(tutor->grader);
    tutor->grader = NULL;
    tutor->checks_ended = 0;
    tutor->lesson = course_lesson_of(&tutor->course, experiment);
    if (tutor->lesson)
        tutor_note(tutor, (struct standing){.is_started = true});
}

static void on_grader(void *context)
{
    struct tutor *tutor = context;
    tutor->checks_ended += !tutor->grader->busy;
    if (grader_passed(tutor->grader))
        tutor_note(tutor, (struct standing){.is_passed = true});
    tutor->changed(tutor->context);
}

void tutor_follow(struct tutor *tutor, const struct workspace *workspace)
{
    const struct runner *runner = workspace->runner;
    if (!tutor->lesson || !runner || !runner->latest)
        return;
    /* Not the build's key, which also changes with the form's defines and options. */
    uint64_t key = 0;
    for (size_t i = 0; i < runner->source.file_count; i++)
        key = str_hash(key, runner->source.files[i].text, strlen(runner->source.files[i].text));
    if (tutor->grader &&
        (key != tutor->checked_key || tutor->grader->runner->device != runner->device)) {
        grader_free(tutor->grader);
        tutor->grader = NULL;
    }
    if (tutor->grader || runner->busy)
        return;
    struct pool scratch = {0};
    tutor->checked_key = key;
    tutor->grader = grader_start(workspace->inventory, runner->device, tutor->lesson,
                                 course_copy_path(&scratch, &tutor->course, tutor->lesson),
                                 &workspace->options, on_grader, tutor);
    pool_free(&scratch);
}

size_t tutor_passed_count(const struct tutor *tutor)
{
    size_t count = 0;
    for (size_t i = 0; i < tutor->course.count; i++)
        count += logbook_get(&tutor->logbook, &tutor->course.lessons[i]).is_passed;
    return count;
}
