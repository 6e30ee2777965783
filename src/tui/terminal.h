/* The terminal: taking it over, giving it back, and reading from it. ncurses keeps one screen per
 * process, so there is no handle. */
#ifndef CLEXPLORE_TUI_TERMINAL_H
#define CLEXPLORE_TUI_TERMINAL_H

#include "tui/keys.h"
#include "tui/theme.h"

/* Returns NULL, or else why this is no terminal that a screen can be drawn on. */
const char *terminal_open(void);
void terminal_close(void);

/* Gives the terminal back as it was, for a shell or an editor, and takes it again. */
void terminal_suspend(void);
void terminal_resume(void);

/* Follows a change of size, and has the next frame drawn from scratch. */
void terminal_refit(void);
void terminal_use_theme(const struct theme *theme);

/* False when nothing is waiting. */
bool terminal_read(struct input *input);
bool terminal_is_gone(void);

/* For the canvas. */
void terminal_use_style(enum style style);
bool terminal_has_unicode(void);

#endif
