/* The cells of a table saved as text: where they end, and which number each one holds. */
#ifndef CLEXPLORE_DATAFILE_CSV_CELLS_H
#define CLEXPLORE_DATAFILE_CSV_CELLS_H

#include "base/str.h"
#include "core/value/type.h"

#define EMPTY_QUOTES "\"\"" /* how a single column tells an empty cell from an empty row */

enum cell_kind {
    CELL_EMPTY,
    CELL_WORDS,
    CELL_DAMAGED, /* it stands for a number but is none: "n/a", "#DIV/0!", "(2.5)" */
    CELL_NUMBER
};

struct csv_style {
    char separator; /* a blank stands for any run of blanks; 0 for a single column */
    char decimal;   /* '.' or ',', once a cell has shown which */
};

/* Unquoted and trimmed, without a comment and without the empty cells at the end. */
struct strings csv_split(struct pool *pool, const char *line, char separator);
/* More than 1 if a cell in quotes has line breaks. */
size_t csv_lines_of_row(const struct strings *lines, size_t first);
char csv_find_separator(const struct strings *lines);
enum cell_kind csv_cell_kind(const char *cell);

/* Whether each `mark` in the number is followed by exactly three digits, as in 1,234,567. */
bool csv_groups_thousands(const char *cell, char mark);

/* The decimal mark that a cell proves, or 0: "1,5" proves one, "1,500" does not. */
char csv_proven_decimal(const char *cell);

/* Returns NULL, or else why the cell is no number, and then sets `id` to that finding's. */
const char *csv_read_cell(struct pool *pool, struct csv_style style, const char *cell,
                          struct number *value, const char **id);

/* Whether the type changes a digit that the cell has: a float does for 16777217, not for 0.1. */
bool csv_loses_digits(const char *cell, struct number value, enum scalar scalar);

#endif
