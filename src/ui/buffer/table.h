/* The text of a cell, as the table and the pictures show it. */
#ifndef CLEXPLORE_BUFFER_TABLE_H
#define CLEXPLORE_BUFFER_TABLE_H

#include "ui/buffer/view.h"

/* A real loses digits, rather than its end, to fit `width`. */
struct label table_cell_text(const struct table *table, size_t position, int width);
int table_widest_cell(const struct table *table);

#endif
