/* The terminal: taking it over and giving it back. ncurses keeps one screen per process, so there
 * is no handle. */
#ifndef CLEXPLORE_TERMINAL_TERMINAL_H
#define CLEXPLORE_TERMINAL_TERMINAL_H

#include "ui/terminal/keys.h"
#include "ui/terminal/theme.h"

/* Returns NULL, or else why this is no terminal that a screen can be drawn on. */
const char *terminal_open(bool with_mouse, bool only_ascii);
void terminal_close(void);

/* Gives the terminal back as it was, for a shell or an editor, and takes it again. */
void terminal_suspend(void);
void terminal_resume(void);

/* Offers the text to the desktop's clipboard. A terminal may ignore that. */
void terminal_copy(const char *text);

/* Follows a change of size, and has the next frame drawn from scratch. */
void terminal_refit(void);
void terminal_use_theme(const struct theme *theme);

/* How many colours pictures may use: none, 8, 256, or any. */
enum colour_depth { DEPTH_NONE, DEPTH_BASIC, DEPTH_INDEXED, DEPTH_DIRECT };
enum colour_depth terminal_depth(void);

/* This terminal's number for 0xrrggbb, at the two greater depths. */
int terminal_colour(uint32_t rgb);

/* For the canvas. A look holds this terminal's numbers, and may inherit the text's background. */
void terminal_begin_frame(void);
void terminal_use_style(enum style style);
void terminal_use_look(struct look look);
bool terminal_has_unicode(void);
bool terminal_is_linux_console(void); /* whose font has few signs */

#endif
