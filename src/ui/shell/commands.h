/* From keys and clicks to what they do. */
#ifndef CLEXPLORE_SHELL_COMMANDS_H
#define CLEXPLORE_SHELL_COMMANDS_H

#include "ui/shell/app.h"

/* Fills the keymap from the panes, the screens and the shell's own keys. */
void commands_bind(const struct pane_table *table);
void commands_input(struct app *app, const struct input *input);
void commands_run(struct shell *shell, size_t binding);

#endif
