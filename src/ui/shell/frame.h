/* One frame: the panes, and around them the header, the status line and the footer. */
#ifndef CLEXPLORE_SHELL_FRAME_H
#define CLEXPLORE_SHELL_FRAME_H

#include "ui/shell/app.h"

/* Gives each pane its panel, and has those on top lay themselves out. */
void frame_layout(struct app *app);
/* Straight after frame_layout. */
void frame_draw(struct app *app);

#endif
