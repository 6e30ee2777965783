/* What the Lessons screen offers to the Lesson pane. */
#ifndef CLEXPLORE_PANES_COURSE_H
#define CLEXPLORE_PANES_COURSE_H

#include "ui/shell/pane.h"

void course_open_lesson(struct shell *shell, const struct lesson *lesson);

#endif
