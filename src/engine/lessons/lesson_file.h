/* Reads a lesson's .ini, and the text and the starter that it names. */
#ifndef CLEXPLORE_LESSONS_LESSON_FILE_H
#define CLEXPLORE_LESSONS_LESSON_FILE_H

#include "engine/lessons/lesson.h"

/* `file` is the .ini, as experiment_load gave it. `out` must be freed even after a failure. */
bool lesson_load(const struct experiment *file, struct lesson *out, struct findings *findings);

#endif
