/* What the buffer pane remembers between frames. A zeroed one is its start. */
#ifndef CLEXPLORE_VIEWS_BUFFER_H
#define CLEXPLORE_VIEWS_BUFFER_H

#include <stddef.h>

enum cell_format { CELLS_AUTOMATIC, CELLS_DECIMAL, CELLS_HEX, CELLS_TEXT };
enum moment { MOMENT_AFTER, MOMENT_BEFORE, MOMENT_EXPECTED };

struct buffer_view {
    char *name;    /* NULL to show the one that matters most */
    size_t cursor; /* counts components */
    size_t top, left;
    size_t row_width; /* in elements; 0 for the buffer's own, SIZE_MAX for a plain run */
    enum cell_format format;
    enum moment moment;
    size_t per_row, rows_shown; /* as last drawn */
    int label_width, cell_width;
};

/* Leaves it zeroed. */
void buffer_view_free(struct buffer_view *view);

#endif
