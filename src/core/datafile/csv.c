/* Tables of numbers: which lines and columns of a text are its data. Whatever is left out and
 * could have been data gets a finding. */
#include "core/datafile/csv_write.h"

#include "base/text.h"
#include "core/datafile/csv_table.h"
#include "core/value/values.h"

#include <string.h>

#define CSV_SIZE_LIMIT (64 * MEBIBYTE)

enum { HEADER_LINES = 3 }; /* names, then perhaps units and a rule */

static bool follows_names(const struct table *table, const struct row *last)
{
    struct row above = table->first ? csv_row_at(table, table->first - 1) : (struct row){0};
    return !above.numbers && above.cells.count >= last->numbers_end;
}

/* "Year,2024" is a title if the columns' names come after it. With names right above it, and no
 * empty line before the next numbers, the words that follow are damaged data instead. */
static bool precedes_header(const struct table *table, const struct row *last)
{
    bool has_names = false;
    bool has_gap = str_equal(table->lines.items[table->first], EMPTY_QUOTES);
    for (size_t i = table->first + 1; i < table->lines.count; i++) {
        struct row next = csv_row_at(table, i);
        if (next.numbers)
            break;
        has_names |= next.cells.count >= last->numbers_end;
        has_gap |= !next.cells.count && !has_names;
    }
    return has_names && (has_gap || !follows_names(table, last));
}

/* A row that resembles the last one is data even if a cell is damaged: it must not pass for a
 * header. */
static bool is_data(const struct table *table, const struct row *row, const struct row *last)
{
    size_t dashes = 0; /* in a row of units, a dash stands for none */
    bool has_number = false;
    for (size_t c = 0; c < row->cells.count; c++) {
        dashes += str_equal(row->cells.items[c], "-");
        has_number |= csv_cell_kind(row->cells.items[c]) == CELL_NUMBER;
    }
    if (row->numbers == dashes || (!table->first && csv_names_components(table, row)) ||
        (row->first_filled == 1 && last->first_filled == 0 && csv_counts_columns(row)))
        return false;
    bool is_sentence = table->style.separator == ' ' && row->words > row->numbers;
    if (csv_cell_kind(row->cells.items[row->first_filled]) == CELL_NUMBER && !is_sentence)
        return true;
    bool is_damaged = has_number && row->words <= last->words + (table->style.separator != ' ');
    bool resembles_last = row->numbers_end == last->numbers_end && row->words <= last->words + 1;
    return (resembles_last || (is_damaged && follows_names(table, last))) &&
           !precedes_header(table, last);
}

static void find_first_row(struct table *table)
{
    struct row last = {0};
    for (size_t i = table->lines.count; !last.numbers && i-- > 0;)
        last = csv_row_at(table, i);
    bool has_header = false;
    for (table->first = last.numbers ? 0 : table->lines.count; table->first < table->lines.count;
         table->first++) {
        struct row row = csv_row_at(table, table->first);
        if (is_data(table, &row, &last))
            break;
        has_header |= row.cells.count > 0;
        table->header_at = row.cells.count ? table->first : table->header_at;
    }
    if (has_header)
        table->header = csv_split(&table->decoding->scratch, table->lines.items[table->header_at],
                                  table->style.separator);
}

static void measure_row(struct table *table, const struct strings *cells, size_t index)
{
    while (table->column_count < cells->count)
        (void)POOL_APPEND(&table->decoding->scratch, table->columns, table->column_count);
    for (size_t c = 0; c < cells->count; c++) {
        enum cell_kind kind = csv_cell_kind(cells->items[c]);
        table->columns[c].has_words |= kind == CELL_WORDS;
        table->columns[c].has_numbers |= kind >= CELL_DAMAGED;
        if (kind >= CELL_DAMAGED && c >= table->width) {
            table->width = c + 1;
            table->widest = index;
        }
        if (kind == CELL_NUMBER && !table->style.decimal)
            table->style.decimal = csv_proven_decimal(cells->items[c]);
    }
}

static void measure_table(struct table *table, char separator)
{
    *table = (struct table){table->decoding, table->lines, table->line_pool,
                            .style.separator = separator};
    find_first_row(table);
    bool counts_from[2] = {true, true};
    for (size_t i = table->first; i < table->lines.count; i++) {
        struct strings cells = csv_cells_at(table, i);
        for (size_t from = 0; cells.count && from < COUNT_OF(counts_from); from++)
            counts_from[from] =
                counts_from[from] && csv_holds_number(cells.items[0], from + table->height);
        measure_row(table, &cells, i);
        table->height += cells.count > 0;
    }
    table->numbers_its_rows = counts_from[0] || counts_from[1];
}

/* "1,5" on each line is one column with decimal commas, or two columns of whole numbers. */
static void decide_what_commas_mean(struct table *table)
{
    const struct type *type = table->decoding->type;
    bool is_real = scalars[type->components[0].scalar].is_real;
    bool proven = false;
    if (table->style.separator != ',' || table->header.count > 1)
        return;
    for (size_t i = table->first; i < table->lines.count; i++) {
        const char *line = str_skip_blanks(table->lines.items[i]);
        const char *digits = line + (*line == '-');
        bool grouped = csv_groups_thousands(digits, '.') || csv_groups_thousands(digits, ' ');
        const char *rest = digits + strspn(digits, grouped ? "0123456789. " : "0123456789");
        size_t decimals = *rest == ',' ? strspn(rest + 1, "0123456789") : 0;
        const char *end = str_skip_blanks(rest + decimals + (decimals > 0));
        if (*end && *end != '#')
            return;
        bool has_padded_group = decimals > (is_real ? 1 : 2) && rest[1] == '0';
        proven |= rest > line && (has_padded_group || (is_real && !decimals));
    }
    if (proven) {
        measure_table(table, 0);
    } else if (is_real && type->component_count == 1) {
        decoding_warn(
            table->decoding, "input-data-ambiguous-comma", (unsigned)table->first + 1,
            "for one number, write a decimal point; for two, put a blank after the comma",
            "'%.40s' is read as two numbers, but it may be one number with a decimal comma",
            table->lines.items[table->first]);
    }
}

static void choose_columns(struct table *table)
{
    struct decoding *decoding = table->decoding;
    const struct strings *header = &table->header;
    size_t reported = 0;
    for (size_t c = 0; c < MAX(table->column_count, header->count); c++) {
        struct column column = c < table->column_count ? table->columns[c] : (struct column){0};
        const char *name = c < header->count ? header->items[c] : "";
        bool names_columns = header->count >= table->width && table->style.separator != ' ';
        bool is_index =
            c == 0 && !*name && header->count == table->width && table->numbers_its_rows;
        bool is_label = column.has_words && (table->height > 1 || *name);
        if (!is_index && (column.has_numbers || (column.has_words && !is_label)))
            *POOL_APPEND(&decoding->scratch, table->taken, table->taken_count) = c;
        else if ((is_index || is_label || (*name && names_columns) ||
                  (table->taken_count && c + 1 < table->width)) &&
                 reported++ < 8)
            decoding_warn(decoding, "input-data-column-left-out", (unsigned)table->first + 1, NULL,
                          "column %zu is left out: %s", c + 1,
                          is_index ? "it has no name and holds the row numbers"
                                   : "it holds no numbers");
    }
}

/* A header that names all of an element's components tells their order. */
static bool order_by_names(struct table *table, size_t line)
{
    const struct type *type = table->decoding->type;
    struct strings names = csv_cells_at(table, line);
    if (table->taken_count != type->component_count || !names.count)
        return false;
    size_t *order = pool_alloc(&table->decoding->scratch, table->taken_count, sizeof *order);
    for (size_t c = 0; c < type->component_count; c++) {
        size_t matches = 0;
        for (size_t i = 0; i < table->taken_count && table->taken[i] < names.count; i++) {
            if (str_equal_nocase(names.items[table->taken[i]], type->components[c].name)) {
                order[c] = table->taken[i];
                matches++;
            }
        }
        if (matches != 1)
            return false;
    }
    table->taken = order;
    return true;
}

static bool refuse_widths(const struct table *table, size_t index, size_t other)
{
    size_t count = csv_cells_at(table, index).count;
    return decoding_fail(table->decoding, "input-data-uneven-rows", (unsigned)index + 1,
                         "this row has %zu cell%s, but line %zu has %zu", count, plural(count),
                         other + 1, csv_cells_at(table, other).count);
}

static bool read_row(struct table *table, size_t index, size_t *position)
{
    struct decoding *decoding = table->decoding;
    struct strings cells = csv_cells_at(table, index);
    for (size_t i = 0; cells.count && i < table->taken_count; i++) {
        if (table->taken[i] >= cells.count)
            return index == table->first && table->header.count < table->width
                       ? refuse_widths(table, table->widest, index)
                       : refuse_widths(table, index,
                                       index == table->first ? table->widest : table->first);
        struct number value;
        const char *id = "input-data-value-does-not-fit";
        const char *failure = csv_read_cell(table->line_pool, table->style,
                                            cells.items[table->taken[i]], &value, &id);
        if (!failure)
            failure = values_store(table->line_pool, decoding->type, decoding->into, (*position)++,
                                   value);
        if (failure)
            return decoding_fail(decoding, id, (unsigned)index + 1, "%s", failure);
        enum scalar scalar =
            decoding->type->components[(*position - 1) % decoding->type->component_count].scalar;
        if (!decoding->into && !table->has_rounded &&
            csv_loses_digits(cells.items[table->taken[i]], value, scalar)) {
            table->has_rounded = true;
            decoding_note(
                decoding, "input-data-narrowed", (unsigned)index + 1,
                "'%.40s' is rounded to %s, the nearest %s; later numbers may be rounded too",
                cells.items[table->taken[i]],
                scalar_text(scalar, scalar_convert(scalar, value)).text, scalars[scalar].name);
        }
    }
    return true;
}

/* East Asian keyboards type digits and signs in full width. */
static uint32_t narrow(uint32_t character)
{
    return character > 0xff00 && character < 0xff5f ? character - 0xfee0 : character;
}

static bool read_rows(struct table *table)
{
    struct decoding *decoding = table->decoding;
    size_t columns = table->taken_count;
    size_t lanes = decoding->type->component_count;
    struct shape shape = shape_line(columns * table->height / lanes);
    if (columns > lanes && columns % lanes == 0 && table->height > 1)
        shape = (struct shape){2, {columns / lanes, table->height, 1}};
    if (decoding->into && !decoding_set_rows(decoding, shape, columns * table->height, columns))
        return false;
    for (size_t i = table->first, position = 0; i < table->lines.count; i++) {
        if (!read_row(table, i, &position))
            return false;
    }
    return decoding_set_rows(decoding, shape, columns * table->height, columns);
}

static bool read_table(struct table *table)
{
    measure_table(table, csv_find_separator(&table->lines));
    if (table->height)
        decide_what_commas_mean(table);
    if (!table->height)
        return decoding_fail(table->decoding, "input-data-empty", 0, "it holds no row of numbers");
    if (!table->decoding->into)
        csv_report_doubtful_lines(table);
    choose_columns(table);
    for (size_t up = 0; table->header.count && up <= MIN(table->header_at, HEADER_LINES - 1);
         up++) {
        if (order_by_names(table, table->header_at - up))
            break;
    }
    if (!read_rows(table))
        return false;
    for (size_t i = table->first; table->decoding->into && i < table->lines.count; i++) {
        if (str_starts(table->lines.items[i], CSV_NAN_COMMENT)) {
            csv_restore_nans(table->decoding, table->lines.items[i]);
            break;
        }
    }
    return true;
}

bool csv_decode(struct decoding *decoding)
{
    struct pool *pool = &decoding->scratch;
    if (decoding->length > CSV_SIZE_LIMIT)
        return decoding_fail(decoding, "input-data-too-large", 0,
                             "it is larger than the limit of %s for text; save it as .npy",
                             units_bytes(CSV_SIZE_LIMIT).text);
    const char *text = text_decode(pool, (const char *)decoding->bytes, decoding->length);
    if (!text)
        return decoding_fail(decoding, "input-data-wrong-format", 0, "it is not a text file");
    if (strstr(text, "\xef\xbc")) /* how those start in UTF-8 */
        text = text_map(pool, text, narrow);
    struct pool line_pool = {0};
    bool done = read_table(&(struct table){
        decoding, csv_join_broken_cells(decoding, strings_lines(pool, text)), &line_pool});
    pool_free(&line_pool);
    return done;
}
