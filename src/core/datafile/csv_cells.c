#include "core/datafile/csv_cells.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

/* In any language: #DIV/0!, #N/A, #NV, #ЗНАЧ!, #¡VALOR!, or #### for a cell that is too narrow. */
static bool is_spreadsheet_error(const char *text)
{
    if (*text != '#')
        return false;
    size_t length = strcspn(text, ",;|\t \"abcdefghijklmnopqrstuvwxyz");
    if (length < 3 || char_is_digit(text[1]) || char_starts_name(text[length]))
        return false;
    bool starts_row =
        text[length] && strchr(",;|\t", text[length]) && strpbrk(text + length, DIGITS);
    return starts_row || strchr("!?", text[length - 1]) || memchr(text + 2, '/', length - 2) ||
           str_among(label_format("%.*s", (int)MIN(length, 8), text).text, "#NV #NB #ND #YOK");
}

static bool starts_comment(const char *line, const char *at)
{
    return *at == '#' && (at == line || char_is_blank(at[-1])) && !is_spreadsheet_error(at);
}

/* The first `stop` from `at` on that is not in quotes; or else the line's comment or its end. */
static const char *find_unquoted(const char *line, const char *at, char stop)
{
    for (bool quoted = false; *at && (quoted || (*at != stop && !starts_comment(line, at))); at++)
        quoted ^= *at == '"';
    return at;
}

struct splitting {
    struct pool *pool;
    char separator;
    char *room; /* for the cells' texts */
    struct strings cells;
};

/* `text` is NULL where nothing stands between two separators. */
static void take_cell(void *text, size_t length, void *context)
{
    struct splitting *splitting = context;
    if (!text && splitting->separator == ' ')
        return;
    char *cell = splitting->room;
    char *to = cell;
    for (const char *from = text; text && length--; from++) {
        if (*from != '"')
            *to++ = *from;
    }
    while (to > cell && char_is_blank(to[-1]))
        to--;
    *to = '\0';
    splitting->room = to + 1;
    strings_add(splitting->pool, &splitting->cells, str_skip_blanks(cell));
}

static int is_blank(unsigned char byte)
{
    return char_is_blank((char)byte);
}

struct strings csv_split(struct pool *pool, const char *line, char separator)
{
    size_t length =
        strchr(line, '#') ? (size_t)(find_unquoted(line, line, 0) - line) : strlen(line);
    struct splitting splitting = {pool, separator, pool_alloc(pool, length + 1, 1)};
    struct strings *cells = &splitting.cells;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
    csv_set_space_func(&parser, is_blank);
    csv_set_delim(&parser, (unsigned char)separator);
    if (str_equal(line, EMPTY_QUOTES)) {
        strings_add(pool, cells, line);
    } else if (csv_parse(&parser, line, length, take_cell, NULL, &splitting) == length) {
        csv_fini(&parser, take_cell, NULL, &splitting);
    } else { /* libcsv has no reading for quotes around a part of a cell: "Ann" Smith,1,2 */
        splitting = (struct splitting){pool, separator, pool_alloc(pool, length + 1, 1)};
        for (const char *at = line, *end; at < line + length; at = end + 1) {
            end = find_unquoted(line, at, separator);
            take_cell(str_skip_blanks(at) < end ? (char *)at : NULL, (size_t)(end - at),
                      &splitting);
        }
    }
    csv_free(&parser);
    while (cells->count && !*cells->items[cells->count - 1])
        cells->count--;
    return *cells;
}

static bool has_odd_quotes(const char *line)
{
    bool is_odd = false;
    for (; (line = strchr(line, '"')); line++)
        is_odd = !is_odd;
    return is_odd;
}

size_t csv_lines_of_row(const struct strings *lines, size_t first)
{
    enum { MOST_LINES = 20 };
    const char *line = lines->items[first];
    const char *quote = strrchr(line, '"');
    /* The quote in 5" starts no cell. */
    if (!quote || *line == '#' || !has_odd_quotes(line) ||
        (quote > line && !strchr(",;|\t", quote[-1])))
        return 1;
    for (size_t count = 2; count <= MOST_LINES && first + count <= lines->count; count++) {
        if (has_odd_quotes(lines->items[first + count - 1]))
            return count;
    }
    return 1;
}

static size_t sign_length(const char *cell)
{
    return str_starts(cell, "−") ? strlen("−") : (size_t)(*cell == '+' || *cell == '-');
}

static bool has_letters(const char *text)
{
    while (*text && !char_starts_name(*text) && (unsigned char)*text < 0x80)
        text++;
    return *text != '\0';
}

/* 2024-03-04, 4.3.2024, 04/03/24, 4-Mar-24, 2024-03 or 12:30, and whatever follows it. */
static bool is_date_or_time(const char *cell)
{
    size_t first = strspn(cell, DIGITS);
    char mark = cell[first];
    if (!first || first > 4 || !mark || !strchr("-/.:", mark))
        return false;
    const char *middle = cell + first + 1;
    size_t second = strspn(middle, DIGITS);
    if (mark == ':' || (mark == '-' && first == 4 && !middle[second]))
        return second == 2;
    if (!second && mark != '.')
        return str_name_length(middle) >= 3;
    return second && second <= 2 && middle[second] == mark && char_is_digit(middle[second + 1]);
}

enum cell_kind csv_cell_kind(const char *cell)
{
    struct number ignored;
    if (!*cell)
        return CELL_EMPTY;
    if (is_date_or_time(cell))
        return CELL_WORDS;
    const char *digits = cell + sign_length(cell);
    if (char_is_digit(digits[*digits == '.' || *digits == ','])) {
        const char *rest = digits + strspn(digits, DIGITS ".,' ");
        if (*rest == 'e' || *rest == 'E')
            rest += 1 + sign_length(rest + 1) + strspn(rest + 1 + sign_length(rest + 1), DIGITS);
        if (!*rest || number_parse(cell, &ignored))
            return CELL_NUMBER;
        return strchr(cell, ' ') && has_letters(rest) ? CELL_WORDS : CELL_DAMAGED;
    }
    if (number_parse(cell, &ignored))
        return CELL_NUMBER;
    bool is_missing =
        str_among(cell, "n/a N/A n.a. NA <NA> null NULL None missing - ? " EMPTY_QUOTES);
    return is_missing || is_spreadsheet_error(cell) || (strpbrk(cell, DIGITS) && !has_letters(cell))
               ? CELL_DAMAGED
               : CELL_WORDS;
}

/* Tabs and blanks also indent and align, so they separate only where they stand between cells. */
static bool separates(const char *line, char candidate)
{
    struct pool scratch = {0};
    struct strings cells = csv_split(&scratch, line, candidate);
    size_t filled = 0;
    for (size_t i = 0; i < cells.count; i++)
        filled += *cells.items[i] && !str_ends(cells.items[i], ",");
    pool_free(&scratch);
    return char_is_blank(candidate) ? filled > 1 : cells.count > 0;
}

static bool starts_with_nan_or_infinity(const char *line)
{
    struct number ignored;
    return number_parse(label_format("%.*s", (int)MIN(strcspn(line, ";|\t, "), 16), line).text,
                        &ignored);
}

/* The last line that holds a number is surely data, so it shows the separator. */
char csv_find_separator(const struct strings *lines)
{
    for (size_t i = lines->count; i-- > 0;) {
        const char *line = str_skip_blanks(lines->items[i]);
        if (starts_comment(line, line) ||
            !(strpbrk(line, DIGITS) || starts_with_nan_or_infinity(line)))
            continue;
        for (const char *candidate = ";|\t, "; *candidate; candidate++) {
            if (*find_unquoted(line, line, *candidate) == *candidate && separates(line, *candidate))
                return *candidate;
        }
    }
    return 0;
}

bool csv_groups_thousands(const char *cell, char mark)
{
    cell += sign_length(cell);
    size_t lead = strspn(cell, DIGITS);
    if (lead == 0 || lead > 3 || *cell == '0' || cell[lead] != mark)
        return false;
    for (cell += lead; *cell == mark; cell += 4) {
        if (strspn(cell + 1, DIGITS) != 3)
            return false;
    }
    return !strchr(cell, mark) && *cell != 'e' && *cell != 'E';
}

char csv_proven_decimal(const char *cell)
{
    const char *comma = strrchr(cell, ',');
    const char *point = strrchr(cell, '.');
    if (comma && point)
        return comma > point ? ',' : '.';
    const char *mark = comma ? comma : point;
    if (mark && strchr(cell, *mark) != mark)
        return comma ? '.' : ',';
    return (char)(mark && !csv_groups_thousands(cell, *mark) ? *mark : 0);
}

const char *csv_read_cell(struct pool *pool, struct csv_style style, const char *cell,
                          struct number *value, const char **id)
{
    bool points_are_decimal = style.decimal == '.' || (!style.decimal && style.separator != ';');
    if ((points_are_decimal || !strchr(cell, '.')) && number_parse(cell, value))
        return NULL;
    if (!*cell || str_equal(cell, EMPTY_QUOTES)) {
        *id = "input-data-empty-cell";
        return "a cell is empty; write 0 or nan in it";
    }
    if (csv_cell_kind(cell) == CELL_NUMBER) {
        if (!style.decimal && strpbrk(cell, ",.")) {
            *id = "input-data-ambiguous-number";
            return pool_format(pool,
                               "'%.40s' is ambiguous: the separator could mark decimals or "
                               "thousands; add a fourth decimal, or remove the separator",
                               cell);
        }
        bool commas = style.decimal == ',';
        const char *plain = cell;
        for (const char *mark = commas ? ". '" : ", '"; *mark; mark++) {
            if (csv_groups_thousands(plain, *mark))
                plain = str_replace_all(pool, plain, pool_slice(pool, mark, 1), "");
        }
        if (strchr(plain, commas ? '.' : ',')) {
            *id = "input-data-mixed-decimal-marks";
            return pool_format(pool, "'%.40s' has a decimal %s, but other cells have decimal %s",
                               cell, commas ? "point" : "comma", commas ? "commas" : "points");
        }
        if (number_parse(str_replace_all(pool, plain, ",", "."), value))
            return NULL;
    }
    *id = "input-data-not-a-number";
    return pool_format(pool, "'%.40s' is not a number", cell);
}

bool csv_loses_digits(const char *cell, struct number value, enum scalar scalar)
{
    struct number kept = scalar_convert(scalar, value);
    if (kept.kind != NUMBER_REAL || !isfinite(kept.real))
        return false;
    if (value.kind != NUMBER_REAL)
        return !number_make_whole(&kept) || number_compare(kept, value) != 0;
    if (kept.real == value.real)
        return false;
    int digits = 0; /* from the first to the last that is not 0 */
    for (int seen = 0; *cell && *cell != 'e' && *cell != 'E'; cell++) {
        seen += char_is_digit(*cell) && (seen || *cell != '0');
        digits = char_is_digit(*cell) && *cell != '0' ? seen : digits;
    }
    if (scalar == SCALAR_FLOAT && digits <= 6 && isnormal((float)kept.real))
        return false;
    return strtod(label_format("%.*g", MIN(digits, 17), kept.real).text, NULL) != value.real;
}
