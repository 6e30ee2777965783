/* Which screens and panes there are. The shell knows them only from such a table. */
#ifndef CLEXPLORE_SHELL_SCREENS_H
#define CLEXPLORE_SHELL_SCREENS_H

#include "ui/shell/arrangement.h"
#include "ui/shell/pane.h"

struct screen {
    const char *name;
    arranger *arrange;
    bool needs_session;   /* its panes are laid out, drawn and given keys only while there is one */
    bool shows_recording; /* so it has no keys to run and build */
    struct key key;       /* that leads to it */
    bool (*is_listed)(const struct shell *shell); /* in the header; NULL if always */
};

struct pane_row {
    const struct pane_type *type;
    size_t screen; /* its number in the header, from 1 */
    enum slot slot;
};

/* Tab visits the panes in this order. A screen starts on its first pane. */
struct pane_table {
    const struct screen *screens;
    size_t screen_count;
    const struct pane_row *panes;
    size_t pane_count;
};

extern const struct pane_table pane_table; /* in ui/panes; only main.c hands it to the shell */

#endif
