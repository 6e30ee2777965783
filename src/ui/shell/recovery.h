/* Keeping unsaved edits when a signal ends the explorer, and offering them at the next start. */
#ifndef CLEXPLORE_SHELL_RECOVERY_H
#define CLEXPLORE_SHELL_RECOVERY_H

#include "ui/shell/app.h"

void recovery_keep(const struct app *app);
void recovery_offer(struct app *app);

#endif
