/* A table's lines while csv.c reads it: what each one is like, and findings about those that are
 * left out or may not be data. The decoding's scratch pool owns all but the cells. */
#ifndef CLEXPLORE_DATAFILE_CSV_TABLE_H
#define CLEXPLORE_DATAFILE_CSV_TABLE_H

#include "core/datafile/csv_cells.h"
#include "core/datafile/data_codec.h"

struct column {
    bool has_numbers, has_words;
};

/* Lines are split into cells again on each pass, so that a large file is held only once. */
struct table {
    struct decoding *decoding;
    struct strings lines;
    struct pool *line_pool; /* for the line that was split last */
    struct csv_style style;
    struct strings header; /* the cells of the last filled line above the data */
    size_t header_at;
    size_t first, widest; /* the first line of data, and the first that has `width` cells */
    size_t width, height;
    struct column *columns;
    size_t column_count;
    bool numbers_its_rows; /* the first column counts up from 0 or from 1 */
    size_t *taken;         /* the columns that are read, in their order */
    size_t taken_count;
    bool has_rounded;
};

struct row {
    struct strings cells;
    size_t numbers, words;            /* damaged numbers count as numbers */
    size_t first_filled, numbers_end; /* the first filled cell, and one past the last number */
};

/* The cells last until the next call of either. */
struct strings csv_cells_at(const struct table *table, size_t index);
struct row csv_row_at(const struct table *table, size_t index);
bool csv_holds_number(const char *cell, size_t number);
/* pandas heads columns that have no names with 0, 1, 2, … */
bool csv_counts_columns(const struct row *row);
/* As in a dump's header, where a field may be called inf or nan. */
bool csv_names_components(const struct table *table, const struct row *row);
/* A spreadsheet saves a cell with line breaks in quotes. The lines after the first become empty,
 * so that all keep their numbers. */
struct strings csv_join_broken_cells(struct decoding *decoding, struct strings lines);

/* For a table that is measured, and has a row of data. */
void csv_report_doubtful_lines(const struct table *table);

#endif
