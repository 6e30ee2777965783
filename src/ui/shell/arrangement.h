/* Where the panes go. It is a pure function of the terminal's size and a few wishes. */
#ifndef CLEXPLORE_SHELL_ARRANGEMENT_H
#define CLEXPLORE_SHELL_ARRANGEMENT_H

#include "ui/shell/keymap.h"
#include "ui/terminal/layout.h"

struct layout_state {
    enum pane_id focus;
    bool is_zoomed, has_sweep, has_lesson, has_picture;
    enum pane_id last_tab; /* of the panes that can share a frame, the one that was last on top */
    int tree_rows, timing_rows;
};

/* Panes that share a frame have the same rectangle, and one of them is on top. */
struct arrangement {
    struct rect header, status, footer;
    struct rect frames[PANE_COUNT]; /* empty for a pane that does not show */
    bool is_on_top[PANE_COUNT];
};

enum screen screen_of(enum pane_id pane);
struct arrangement arrange(struct rect terminal, const struct layout_state *layout);

#endif
