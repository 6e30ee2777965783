/* All screens and panes of the explorer. */
#ifndef CLEXPLORE_PANES_PANE_TABLE_H
#define CLEXPLORE_PANES_PANE_TABLE_H

#include "ui/shell/screens.h"

extern const struct pane_table pane_table;

#endif
