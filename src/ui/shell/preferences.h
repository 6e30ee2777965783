/* The settings and the theme in use, and changing the theme while the explorer runs. */
#ifndef CLEXPLORE_SHELL_PREFERENCES_H
#define CLEXPLORE_SHELL_PREFERENCES_H

#include "ui/shell/pane.h"

/* Before the terminal opens. False, with a finding, only if the theme `named` is bad. */
bool preferences_load(struct shell *shell, const char *named, struct theme *theme,
                      struct findings *findings);
void preferences_choose_theme(void *context); /* the shell */

#endif
