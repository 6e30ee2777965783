#include "core/datafile/csv_table.h"

#include "core/datafile/csv_write.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED_LINES = 20 };

struct strings csv_cells_at(const struct table *table, size_t index)
{
    pool_free(table->line_pool);
    return csv_split(table->line_pool, table->lines.items[index], table->style.separator);
}

struct row csv_row_at(const struct table *table, size_t index)
{
    struct row row = {.cells = csv_cells_at(table, index)};
    for (size_t c = 0; c < row.cells.count; c++) {
        enum cell_kind kind = csv_cell_kind(row.cells.items[c]);
        row.first_filled += kind == CELL_EMPTY && row.first_filled == c;
        row.words += kind == CELL_WORDS;
        row.numbers += kind >= CELL_DAMAGED;
        row.numbers_end = kind >= CELL_DAMAGED ? c + 1 : row.numbers_end;
    }
    return row;
}

bool csv_holds_number(const char *cell, size_t number)
{
    return str_equal(cell, label_format("%zu", number).text);
}

bool csv_counts_columns(const struct row *row)
{
    bool counts = row->cells.count > row->first_filled;
    for (size_t c = row->first_filled; counts && c < row->cells.count; c++)
        counts = csv_holds_number(row->cells.items[c], c - row->first_filled);
    return counts;
}

bool csv_names_components(const struct table *table, const struct row *row)
{
    const struct type *type = table->decoding->type;
    bool names = type->is_struct && row->cells.count == type->component_count;
    for (size_t c = 0; names && c < row->cells.count; c++)
        names = str_equal(row->cells.items[c], type->components[c].name);
    return names;
}

static bool mentions_number(const char *cell)
{
    while (*cell && !char_is_digit(*cell))
        cell += MAX(str_name_length(cell), 1);
    return *cell != '\0';
}

static void name_skipped_line(const struct table *table, size_t index, const struct row *row)
{
    const char *line = str_skip_blanks(table->lines.items[index]);
    unsigned number = (unsigned)index + 1;
    bool is_like_data = row->numbers ? row->cells.count >= table->width && !csv_counts_columns(row)
                                     : table->width == 1 && index == table->header_at;
    if (!row->cells.count)
        decoding_note(table->decoding, "input-data-line-left-out", number,
                      "'%.40s' is left out as a comment", line);
    else if (is_like_data)
        decoding_warn(table->decoding, "input-data-header-may-be-data", number,
                      "if it is data, leave only the numbers; if not, start the line with #",
                      "'%.40s' is left out as a header", line);
    else
        decoding_note(table->decoding, "input-data-line-left-out", number,
                      "'%.40s' is left out as a title or header", line);
}

/* Every line that holds a number and is not loaded: those above the data, and comments. */
static void name_skipped_lines(const struct table *table)
{
    size_t count = 0;
    size_t first_unnamed = 0;
    size_t last = 0;
    for (size_t i = 0; i < table->lines.count; i++) {
        const char *line = table->lines.items[i];
        if (i >= table->first && (!strchr(line, '#') || str_starts(line, CSV_NAN_COMMENT)))
            continue;
        struct row row = csv_row_at(table, i);
        if ((i >= table->first && row.cells.count) || csv_names_components(table, &row) ||
            str_equal(line, EMPTY_QUOTES) || !(row.numbers || mentions_number(line)))
            continue;
        if (count++ < MOST_NAMED_LINES)
            name_skipped_line(table, i, &row);
        else if (!first_unnamed)
            first_unnamed = i;
        last = i;
    }
    if (first_unnamed)
        decoding_warn(
            table->decoding, "input-data-lines-left-out", (unsigned)first_unnamed + 1, NULL,
            "from here to line %zu, more titles or comments with numbers are left out: %zu in all",
            last + 1, count - MOST_NAMED_LINES);
}

/* As in "country,2023,2024". */
static bool counts_years(const struct row *row)
{
    enum { EARLIEST = 1800, LATEST = 2200 };
    size_t first = row->words ? 1 : row->first_filled;
    size_t year = first + 1 < row->cells.count ? strtoul(row->cells.items[first], NULL, 10) : 0;
    bool counts = year >= EARLIEST && year <= LATEST;
    for (size_t c = first; counts && c < row->cells.count; c++)
        counts = csv_holds_number(row->cells.items[c], year++);
    return counts;
}

static void warn_about_last_row(const struct table *table)
{
    size_t index = table->lines.count - 1;
    while (!csv_cells_at(table, index).count)
        index--;
    const char *label = csv_cells_at(table, index).items[0];
    if (str_among(
            str_lower(table->line_pool, pool_slice(table->line_pool, label, strcspn(label, ": "))),
            "total totals grand sum average mean summe gesamt totale"))
        decoding_warn(table->decoding, "input-data-row-may-be-total", (unsigned)index + 1,
                      "if it is a summary, start the line with #",
                      "'%.40s' is read as data, but it may be a summary of the rows above",
                      table->lines.items[index]);
}

static void warn_about_first_row(const struct table *table)
{
    struct row first = csv_row_at(table, table->first);
    if (table->height > 1 && counts_years(&first))
        decoding_warn(table->decoding, "input-data-row-may-be-header", (unsigned)table->first + 1,
                      "if it is a header, start the line with #",
                      "'%.40s' is read as data, but it may be a header with years",
                      table->lines.items[table->first]);
    if (table->header.count || table->width < 3 || table->height < 2 || !csv_counts_columns(&first))
        return;
    struct row second = csv_row_at(table, table->first + 1);
    bool all_decimal = second.cells.count > 0;
    for (size_t c = second.first_filled; c < second.cells.count; c++)
        all_decimal &= strpbrk(second.cells.items[c], ".,") != NULL;
    if (all_decimal)
        decoding_warn(table->decoding, "input-data-row-may-be-header", (unsigned)table->first + 1,
                      "if it is a header, start the line with #",
                      "'%.40s' is read as data, but it may be a header with column numbers",
                      table->lines.items[table->first]);
}

/* As in "1 000": nobody writes a number of its own as 000 or 050. */
static bool has_padded_group(const char *line)
{
    for (const char *at = line; *at && *at != '#'; at++) {
        if (char_is_digit(*at) && str_starts(at + 1, " 0") && strspn(at + 2, "0123456789") == 3)
            return true;
    }
    return false;
}

static void warn_about_thousands(const struct table *table)
{
    for (size_t i = table->first; table->style.separator == ' ' && i < table->lines.count; i++) {
        if (has_padded_group(table->lines.items[i])) {
            decoding_warn(table->decoding, "input-data-ambiguous-blank", (unsigned)i + 1,
                          "for one number, remove the blank; for two, put a comma before the blank",
                          "'%.40s' is read as separate numbers, but a blank may mark thousands",
                          table->lines.items[i]);
            return;
        }
    }
}

/* A spreadsheet saves an empty cell of a single column as an empty line. */
static void warn_about_gap(const struct table *table)
{
    size_t gap = 0;
    for (size_t i = table->first; table->column_count == 1 && i < table->lines.count; i++) {
        bool is_filled = csv_cells_at(table, i).count > 0;
        if (is_filled && gap) {
            decoding_warn(table->decoding, "input-data-empty-line", (unsigned)gap,
                          "if a value is missing, write 0 or nan there; if not, remove the line",
                          "this empty line is skipped, so the numbers after it get lower indices");
            return;
        }
        if (!is_filled && !gap && !strchr(table->lines.items[i], '#'))
            gap = i + 1;
    }
}

struct strings csv_join_broken_cells(struct decoding *decoding, struct strings lines)
{
    for (size_t i = 0; i < lines.count; i++) {
        struct strings row = {lines.items + i, csv_lines_of_row(&lines, i)};
        if (row.count > 1)
            lines.items[i] = strings_join(&decoding->scratch, &row, " ");
        if (row.count > 1 && mentions_number(lines.items[i]))
            decoding_note(
                decoding, "input-data-lines-joined", (unsigned)i + 1,
                "lines %zu to %zu are read as one row, because a cell in quotes spans them", i + 1,
                i + row.count);
        for (size_t later = 1; later < row.count; later++)
            row.items[later] = "";
    }
    return lines;
}

void csv_report_doubtful_lines(const struct table *table)
{
    name_skipped_lines(table);
    warn_about_first_row(table);
    warn_about_last_row(table);
    warn_about_thousands(table);
    warn_about_gap(table);
}
