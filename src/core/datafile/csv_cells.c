#include "core/datafile/csv_cells.h"

#include <string.h>

#define DIGITS "0123456789"
#define EMPTY_QUOTES "\"\"" /* how a single column tells an empty cell from an empty row */

static bool is_spreadsheet_error(const char *text)
{
    size_t length = *text == '#' ? strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return length &&
           (str_starts(text, "#N/A") || text[1 + length] == '!' || text[1 + length] == '?');
}

static bool starts_comment(const char *line, const char *at)
{
    return *at == '#' && (at == line || char_is_blank(at[-1])) && !is_spreadsheet_error(at);
}

struct strings csv_split(struct pool *pool, const char *line, char separator)
{
    struct strings cells = {0};
    if (str_equal(line, EMPTY_QUOTES)) {
        strings_add(pool, &cells, line);
        return cells;
    }
    char *to = pool_alloc(pool, strlen(line) + 1, 1);
    for (const char *from = line; *from && !starts_comment(line, from);) {
        char *cell = to;
        while (char_is_blank(*from) && (*from != separator || separator == ' '))
            from++;
        bool quoted = false;
        for (; *from && (quoted || (*from != separator && !starts_comment(line, from))); from++) {
            if (*from == '"')
                quoted = !quoted;
            else
                *to++ = *from;
        }
        while (to > cell && char_is_blank(to[-1]))
            to--;
        *to++ = '\0';
        from += *from && *from == separator;
        strings_add(pool, &cells, str_skip_blanks(cell));
    }
    while (cells.count && !*cells.items[cells.count - 1])
        cells.count--;
    return cells;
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

enum cell_kind csv_cell_kind(const char *cell)
{
    struct number ignored;
    if (!*cell)
        return CELL_EMPTY;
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
    struct strings whole = csv_split(&scratch, line, 0);
    bool found = filled > 1 || (!char_is_blank(candidate) && cells.count &&
                                !str_equal(cells.items[0], whole.count ? whole.items[0] : ""));
    pool_free(&scratch);
    return found;
}

/* The last line that holds a digit is surely data, so it shows the separator. */
char csv_find_separator(const struct strings *lines)
{
    for (size_t i = lines->count; i-- > 0;) {
        const char *line = str_skip_blanks(lines->items[i]);
        if (starts_comment(line, line) || !strpbrk(line, DIGITS))
            continue;
        for (const char *candidate = ";|\t, "; *candidate; candidate++) {
            if (strchr(line, *candidate) && separates(line, *candidate))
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
                          struct number *value)
{
    bool points_are_decimal = style.decimal == '.' || (!style.decimal && style.separator != ';');
    if ((points_are_decimal || !strchr(cell, '.')) && number_parse(cell, value))
        return NULL;
    if (!*cell || str_equal(cell, EMPTY_QUOTES))
        return "a cell is empty; write 0 or nan in it";
    if (csv_cell_kind(cell) != CELL_NUMBER)
        return pool_format(pool, "'%.40s' is not a number", cell);
    if (!style.decimal && strpbrk(cell, ",."))
        return pool_format(pool,
                           "'%.40s' may have decimals or thousands; write it with a fourth "
                           "decimal, or without the mark",
                           cell);
    const char *plain = cell;
    for (const char *mark = style.decimal == ',' ? ". '" : ", '"; *mark; mark++) {
        if (csv_groups_thousands(plain, *mark))
            plain = str_replace_all(pool, plain, pool_slice(pool, mark, 1), "");
    }
    if (style.decimal == ',' && strchr(plain, '.'))
        return pool_format(pool, "'%.40s' has a decimal point, but other cells have decimal commas",
                           cell);
    if (style.decimal == '.' && strchr(plain, ','))
        return pool_format(pool, "'%.40s' has a decimal comma, but other cells have decimal points",
                           cell);
    return number_parse(str_replace_all(pool, plain, ",", "."), value)
               ? NULL
               : pool_format(pool, "'%.40s' is not a number", cell);
}
