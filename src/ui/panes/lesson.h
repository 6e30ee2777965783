/* What the Lessons screen and the workbench's Lesson pane share. */
#ifndef CLEXPLORE_PANES_LESSON_H
#define CLEXPLORE_PANES_LESSON_H

#include "ui/widgets/widgets.h"

/* Wraps a passage of a lesson's text. */
void lesson_add_passage(struct panel *panel, struct entry_lines *lines, enum style style,
                        const char *text);
/* What stands between backquotes shows as code, and between ** in bold. */
void lesson_draw_lines(struct panel *panel, struct scroller *page, const struct entry_lines *lines);
void course_open_lesson(struct app *app, const struct lesson *lesson);

#endif
