/* A learner's way through a course: which lesson is open, its check after each save, and progress.
 */
#ifndef CLEXPLORE_SESSION_LESSON_SESSION_H
#define CLEXPLORE_SESSION_LESSON_SESSION_H

#include "engine/lessons/grader.h"
#include "engine/lessons/lesson_progress.h"
#include "engine/session/session.h"

struct tutor {
    /* For others to read. */
    struct course course;
    struct logbook logbook;
    const struct lesson *lesson; /* that of the open experiment; or NULL */
    struct grader *grader;       /* of its source as last built; or NULL */
    size_t checks_ended;         /* since it was opened */
    const char *trouble;         /* with keeping progress; whoever shows it clears it */

    /* Its own. */
    uint64_t checked_key;
    loop_callback *changed;
    void *context;
};

/* With a NULL `folder`, the bundled course. */
struct tutor *tutor_create(const char *folder, loop_callback *changed, void *context);
/* NULL is allowed. */
void tutor_free(struct tutor *tutor);

void tutor_adopt(struct tutor *tutor, const struct experiment *experiment);
/* Starts a check once the workspace has run a source that was not checked on its device yet. */
void tutor_follow(struct tutor *tutor, const struct workspace *workspace);
void tutor_note(struct tutor *tutor, struct standing news);
size_t tutor_passed_count(const struct tutor *tutor);

#endif
