#include "formats/data_codec.h"

#include "base/text.h"
#include "model/values.h"

#include <string.h>

#define CSV_SIZE_LIMIT (64 * MEBIBYTE)

/* Lines are cut into cells again on each pass, so that a large file is held only once. */
struct sheet {
    struct decoding *decoding;
    struct strings lines;
    char separator; /* a blank stands for any run of blanks; 0 for a single column */
    char decimal;   /* '.' or ',', once a cell has shown which */
    size_t first;   /* the first line of numbers */
    size_t margin;  /* empty columns on the left */
    size_t width, height;
};

static struct strings split_cells(struct pool *pool, const char *line, char separator)
{
    struct strings cells = {0};
    char *to = pool_alloc(pool, strlen(line) + 1, 1);
    for (const char *from = line; *from && *from != '#';) {
        char *cell = to;
        while (char_is_blank(*from) && (*from != separator || separator == ' '))
            from++;
        bool quoted = false;
        for (; *from && (quoted || (*from != separator &&
                                    !(*from == '#' && (from == line || char_is_blank(from[-1])))));
             from++) {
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

static bool starts_like_number(const char *cell)
{
    struct number ignored;
    cell += str_starts(cell, "−") ? strlen("−") : strspn(cell, "+-");
    return char_is_digit(cell[*cell == '.' || *cell == ',']) || number_parse(cell, &ignored);
}

/* The last line that holds a digit is surely data, so it shows the separator. */
static char find_separator(const struct strings *lines)
{
    for (size_t i = lines->count; i-- > 0;) {
        const char *line = str_skip_blanks(lines->items[i]);
        if (*line == '#' || !strpbrk(line, "0123456789"))
            continue;
        struct pool scratch = {0};
        char found = 0;
        for (const char *candidate = "\t;|, "; *candidate && !found; candidate++) {
            if (split_cells(&scratch, line, *candidate).count > 1 ||
                (*candidate == ';' && str_ends(line, ";")))
                found = *candidate;
        }
        pool_free(&scratch);
        if (found)
            return found;
    }
    return 0;
}

/* Whether each `mark` in the number is followed by exactly three digits, as in 1,234,567. */
static bool groups_thousands(const char *cell, char mark)
{
    cell += strspn(cell, "+-");
    size_t lead = strspn(cell, "0123456789");
    if (lead == 0 || lead > 3 || *cell == '0' || cell[lead] != mark)
        return false;
    for (cell += lead; *cell == mark; cell += 4) {
        if (strspn(cell + 1, "0123456789") != 3)
            return false;
    }
    return !strchr(cell, mark);
}

/* The decimal mark that a cell proves, or 0: "1,5" proves one, "1,500" does not. */
static char proven_decimal(const char *cell)
{
    const char *comma = strrchr(cell, ',');
    const char *point = strrchr(cell, '.');
    if (comma && point)
        return comma > point ? ',' : '.';
    const char *mark = comma ? comma : point;
    if (mark && strchr(cell, *mark) != mark)
        return comma ? '.' : ',';
    return (char)(mark && !groups_thousands(cell, *mark) ? *mark : 0);
}

static bool read_cell(const struct sheet *sheet, struct pool *pool, const char *cell, unsigned line,
                      struct number *value)
{
    if (number_parse(cell, value) && (sheet->decimal == '.' || !strchr(cell, '.')))
        return true;
    const char *plain = cell;
    char decimal = sheet->decimal;
    if (!decimal && strpbrk(cell, ",.") && starts_like_number(cell)) {
        if (sheet->separator != ';' && !strchr(cell, ','))
            return number_parse(cell, value) ||
                   decoding_fail(sheet->decoding, line, "'%.40s' is not a number", cell);
        return decoding_fail(sheet->decoding, line,
                             "'%.40s' may have decimals or thousands; write it with a fourth "
                             "decimal, or without the mark",
                             cell);
    }
    for (const char *mark = decimal == ',' ? ". '" : ", '"; *mark; mark++) {
        if (groups_thousands(plain, *mark))
            plain = str_replace_all(pool, plain, pool_slice(pool, mark, 1), "");
    }
    if (decimal == ',' && strchr(plain, '.'))
        return decoding_fail(sheet->decoding, line,
                             "'%.40s' has a decimal point, but other cells have decimal commas",
                             cell);
    if (number_parse(decimal == ',' ? str_replace_all(pool, plain, ",", ".") : plain, value))
        return true;
    return *cell ? decoding_fail(sheet->decoding, line, "'%.40s' is not a number", cell)
                 : decoding_fail(sheet->decoding, line, "a cell is empty");
}

/* Titles and headers are the lines above the first one that starts like a row of numbers. */
static void survey(struct sheet *sheet)
{
    sheet->height = sheet->width = 0;
    sheet->margin = SIZE_MAX;
    sheet->decimal = 0;
    for (size_t i = 0; i < sheet->lines.count; i++) {
        struct pool scratch = {0};
        struct strings cells = split_cells(&scratch, sheet->lines.items[i], sheet->separator);
        size_t empty = 0;
        while (empty < cells.count && !*cells.items[empty])
            empty++;
        if (empty < cells.count && (sheet->height || starts_like_number(cells.items[empty]))) {
            if (!sheet->height++) {
                sheet->first = i;
                sheet->width = cells.count;
            }
            sheet->margin = MIN(sheet->margin, empty);
            for (size_t c = empty; !sheet->decimal && c < cells.count; c++)
                sheet->decimal = proven_decimal(cells.items[c]);
        }
        pool_free(&scratch);
    }
}

static size_t header_width(const struct sheet *sheet)
{
    size_t width = 0;
    for (size_t i = sheet->first; !width && i-- > 0;)
        width =
            split_cells(&sheet->decoding->scratch, sheet->lines.items[i], sheet->separator).count;
    return width;
}

/* "1,5" on each line is one column with decimal commas, or two columns of whole numbers. */
static void settle_bare_commas(struct sheet *sheet)
{
    const struct type *type = sheet->decoding->type;
    bool proven = false;
    if (sheet->separator != ',' || !scalars[type->components[0].scalar].is_real ||
        header_width(sheet) > 1)
        return;
    for (size_t i = sheet->first; i < sheet->lines.count; i++) {
        const char *line = str_skip_blanks(sheet->lines.items[i]);
        const char *rest = line + (*line == '-') + strspn(line + (*line == '-'), "0123456789");
        size_t decimals = *rest == ',' ? strspn(rest + 1, "0123456789") : 0;
        const char *end = str_skip_blanks(rest + decimals + (decimals > 0));
        if (*end && *end != '#')
            return;
        proven |= rest > line && (!decimals || (decimals > 1 && rest[1] == '0'));
    }
    if (proven) {
        sheet->separator = 0;
        survey(sheet);
    } else if (type->component_count == 1) {
        findings_add(
            sheet->decoding->findings, FINDING_INPUT, SEVERITY_WARNING,
            (struct place){.file = sheet->decoding->path, .line = (unsigned)sheet->first + 1},
            "'%.40s' is read as two numbers, but may be one with a decimal comma",
            sheet->lines.items[sheet->first]);
        findings_fix(sheet->decoding->findings,
                     "for one number, write a decimal point; for two, put a blank after the comma");
    }
}

static bool read_row(const struct sheet *sheet, size_t index, size_t *position)
{
    struct decoding *decoding = sheet->decoding;
    struct pool scratch = {0};
    struct strings cells = split_cells(&scratch, sheet->lines.items[index], sheet->separator);
    unsigned line = (unsigned)index + 1;
    bool done = !cells.count || cells.count == sheet->width ||
                decoding_fail(decoding, line, "this row has %zu cell%s, but line %zu has %zu",
                              cells.count, plural(cells.count), sheet->first + 1, sheet->width);
    for (size_t c = sheet->margin; done && c < cells.count; c++) {
        struct number value;
        done = read_cell(sheet, &scratch, cells.items[c], line, &value);
        const char *failure =
            done ? values_store(&scratch, decoding->type, decoding->into, (*position)++, value)
                 : NULL;
        if (failure)
            done = decoding_fail(decoding, line, "%s", failure);
    }
    pool_free(&scratch);
    return done;
}

bool csv_decode(struct decoding *decoding)
{
    if (decoding->length > CSV_SIZE_LIMIT)
        return decoding_fail(decoding, 0,
                             "it is larger than the limit of %s for text; save it as .npy",
                             units_bytes(CSV_SIZE_LIMIT).text);
    const char *text =
        text_decode(&decoding->scratch, (const char *)decoding->bytes, decoding->length);
    if (!text)
        return decoding_fail(decoding, 0, "it is not a text file");
    struct sheet sheet = {.decoding = decoding, .lines = strings_lines(&decoding->scratch, text)};
    sheet.separator = find_separator(&sheet.lines);
    survey(&sheet);
    if (!sheet.height)
        return decoding_fail(decoding, 0, "it holds no row of numbers");
    settle_bare_commas(&sheet);

    size_t columns = sheet.width - sheet.margin;
    size_t lanes = decoding->type->component_count;
    struct shape shape = shape_line(columns * sheet.height / lanes);
    if (columns > lanes && columns % lanes == 0 && sheet.height > 1)
        shape = (struct shape){2, {columns / lanes, sheet.height, 1}};
    const char *uneven =
        values_check_count(&decoding->scratch, decoding->type, columns * sheet.height);
    if (decoding->into && (uneven || !decoding_set_shape(decoding, shape)))
        return uneven && decoding_fail(decoding, 0, "%s", uneven);
    for (size_t i = sheet.first, position = 0; i < sheet.lines.count; i++) {
        if (!read_row(&sheet, i, &position))
            return false;
    }
    return uneven ? decoding_fail(decoding, 0, "%s", uneven) : decoding_set_shape(decoding, shape);
}

static const char *encode(struct encoding *encoding, char separator)
{
    const struct type *type = encoding->type;
    size_t per_row = encoding->shape->rank > 1 ? encoding->shape->extent[0] : 1;
    for (size_t c = 0; type->is_struct && per_row == 1 && c < type->component_count; c++)
        strbuf_format(&encoding->out, "%s%c", type->components[c].name,
                      c + 1 < type->component_count ? separator : '\n');
    for (size_t i = 0, count = shape_count(encoding->shape); i < count; i++) {
        for (size_t c = 0; c < type->component_count; c++) {
            enum scalar scalar = type->components[c].scalar;
            struct label text = scalar_text(scalar, type_load(type, encoding->elements, i, c));
            strbuf_add(&encoding->out, text.text);
            if (per_row == 2 && scalars[scalar].is_real &&
                !strpbrk(text.text, ".en")) /* "1,5" would read two ways */
                strbuf_add(&encoding->out, ".0");
            strbuf_add_char(&encoding->out,
                            (char)(c + 1 == type->component_count && (i + 1) % per_row == 0
                                       ? '\n'
                                       : separator));
        }
    }
    return NULL;
}

const char *csv_encode(struct encoding *encoding)
{
    return encode(encoding, ',');
}

const char *tsv_encode(struct encoding *encoding)
{
    return encode(encoding, '\t');
}
