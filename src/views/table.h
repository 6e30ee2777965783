/* A buffer as a table. Only the cells that show are read, so its size costs nothing. */
#ifndef CLEXPLORE_VIEWS_TABLE_H
#define CLEXPLORE_VIEWS_TABLE_H

#include "views/widgets.h"

/* The buffer that shows. Positions count components: element * lanes + component. */
struct table {
    const struct outcome *outcome;
    size_t index;
    struct contents_view contents;
    const struct summary *summary;
    size_t lanes, cells;
    enum cell_format format;
    const void *values;
};

/* Lays the table out in `area`, and scrolls it to the cursor. */
void table_fit(struct buffer_view *view, const struct table *table, struct rect area);
void table_draw(const struct buffer_view *view, const struct table *table, struct panel *panel,
                struct rect area);

#endif
