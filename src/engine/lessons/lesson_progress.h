/* A learner's progress in one course, kept in the XDG state folder. A damaged line costs only
 * itself, and a home that cannot be written only what would be kept for the next start. */
#ifndef CLEXPLORE_LESSONS_LESSON_PROGRESS_H
#define CLEXPLORE_LESSONS_LESSON_PROGRESS_H

#include "engine/lessons/course.h"

struct standing {
    bool is_started, is_passed, saw_solution;
    size_t hints_seen;
};

struct logbook {
    struct pool pool;
    const char *path; /* NULL for a user without a home */
    struct logbook_entry {
        const char *lesson;
        struct standing standing;
    } * entries;
    size_t count;
};

struct logbook logbook_load(const struct course *course);
void logbook_free(struct logbook *logbook);

/* `hints_seen` is at most the number that the lesson has. */
struct standing logbook_get(const struct logbook *logbook, const struct lesson *lesson);

/* Adds `news` to what is known, as in (struct standing){.is_passed = true}; nothing is ever taken
 * back. Returns NULL, or else why it could not be written. */
const char *logbook_note(struct logbook *logbook, const struct lesson *lesson,
                         struct standing news);

#endif
