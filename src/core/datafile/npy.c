/* NumPy's array format: a magic word, a Python dictionary as the header, and the values. */
#include "core/datafile/data_codec.h"

#include "core/value/values.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 8, HEADER_ALIGNMENT = 64 };
enum { LONGEST_DESCRIPTION = 9800 }; /* numpy.load refuses a header of over 10,000 bytes */

static const char magic[] = "\x93NUMPY";
static const char host_order = BYTE_ORDER == LITTLE_ENDIAN ? '<' : '>';

/* Where a value lies in one of the array's items, and how it is stored. */
struct value_layout {
    enum scalar scalar;
    bool swapped, is_known;
    size_t offset;
};

struct array {
    struct value_layout *layouts; /* one; or for records, one per component of the buffer's type */
    size_t layout_count;
    size_t item_size;
    bool has_records, column_major;
    size_t axes[MOST_AXES]; /* the slowest first */
    size_t axis_count;
    size_t count; /* of items */
    const unsigned char *values;
};

static struct label scalar_code(enum scalar scalar)
{
    const struct scalar_info *info = &scalars[scalar];
    int integer = info->is_signed ? 'i' : 'u';
    return label_format("%c%zu", info->is_real ? 'f' : integer, info->size);
}

static struct label dtype(enum scalar scalar)
{
    return label_format("'%c%s'", scalars[scalar].size == 1 ? '|' : host_order,
                        scalar_code(scalar).text);
}

/* How many components from `first` on belong to one outermost field. */
static size_t field_length(const struct type *type, size_t first)
{
    const char *name = type->components[first].name;
    size_t length = strcspn(name, ".[");
    size_t count = 1;
    while (first + count < type->component_count &&
           strncmp(type->components[first + count].name, name, length + 1) == 0)
        count++;
    return count;
}

/* Several components are an array if they are alike and have no gaps, or else plain bytes. */
static void add_field(struct strbuf *out, const struct component *parts, size_t count, size_t size)
{
    bool is_array = size == count * scalars[parts->scalar].size;
    for (size_t c = 1; c < count; c++)
        is_array &= parts[c].scalar == parts->scalar;
    int stem = (int)strcspn(parts->name, ".[");
    if (count == 1)
        strbuf_format(out, "('%s', %s)", parts->name, dtype(parts->scalar).text);
    else if (is_array)
        strbuf_format(out, "('%.*s', %s, (%zu,))", stem, parts->name, dtype(parts->scalar).text,
                      count);
    else
        strbuf_format(out, "('%.*s', '|V%zu')", stem, parts->name, size);
}

/* A field for each component, or with `is_brief` for each outermost field. False if they overlap.
 */
static bool add_record_fields(struct strbuf *out, const struct type *type, bool is_brief)
{
    size_t end = 0;
    strbuf_add(out, "[");
    for (size_t c = 0, count; c < type->component_count; c += count) {
        const struct component *parts = &type->components[c];
        if (parts->offset < end)
            return false;
        strbuf_add(out, c ? ", " : "");
        if (parts->offset > end)
            strbuf_format(out, "('', '|V%zu'), ", parts->offset - end);
        count = is_brief ? field_length(type, c) : 1;
        end = parts[count - 1].offset + scalars[parts[count - 1].scalar].size;
        add_field(out, parts, count, end - parts->offset);
    }
    if (end < type->size)
        strbuf_format(out, ", ('', '|V%zu')", type->size - end);
    strbuf_add(out, "]");
    return true;
}

/* A record's field may have a key's name, but no colon follows it. */
static const char *entry(const char *header, const char *key)
{
    for (const char *at = header; (at = strstr(at, key)); at++) {
        const char *rest = at + strlen(key);
        if ((*rest == '\'' || *rest == '"') && *(rest = str_skip_blanks(rest + 1)) == ':')
            return str_skip_blanks(rest + 1);
    }
    return "";
}

/* Takes 'text' from `*at`, and what stands between it and the next thing. */
static const char *take_quoted(struct pool *pool, const char **at)
{
    if (**at != '\'' && **at != '"')
        return "?";
    const char *text = pool_slice(pool, *at + 1, strcspn(*at + 1, "'\""));
    *at += 1 + strlen(text);
    *at += **at != '\0';
    *at += strspn(*at, ", ");
    return text;
}

static bool read_code(struct decoding *decoding, const char *code, struct value_layout *layout)
{
    layout->swapped = *code && strchr("<>", *code) && *code != host_order;
    for (layout->scalar = 0; *code && layout->scalar < SCALAR_COUNT; layout->scalar++) {
        if (str_equal(str_equal(code + 1, "b1") ? "u1" : code + 1,
                      scalar_code(layout->scalar).text))
            return true;
    }
    layout->scalar = 0;
    return decoding_fail(decoding, "input-data-unsupported-type", 0,
                         "its dtype '%.20s' is not a plain integer or float", code);
}

/* A named field of plain bytes holds the struct's field as the device stores it. */
static bool read_plain_bytes(struct decoding *decoding, const char *name, size_t offset,
                             struct array *array)
{
    const struct type *type = decoding->type;
    struct field_components field = *name ? type_field(type, name) : (struct field_components){0};
    size_t end = offset;
    for (size_t c = field.first; c < field.first + field.count; c++) {
        const struct component *part = &type->components[c];
        size_t at = offset + part->offset - type->components[field.first].offset;
        array->layouts[c] = (struct value_layout){part->scalar, false, true, at};
        end = MAX(end, size_add(at, scalars[part->scalar].size));
    }
    return !field.count || end == array->item_size ||
           decoding_fail(decoding, "input-data-type-mismatch", 0,
                         "its field '%s' has %zu bytes, but in a %s it has %zu", name,
                         array->item_size - offset, type->name, end - offset);
}

/* Reads ('name', '<f4') or ('name', '<f4', (2, 3)), up to its closing bracket. */
static bool read_field(struct decoding *decoding, const char **at, struct array *array)
{
    const struct type *type = decoding->type;
    const char *name = take_quoted(&decoding->scratch, at);
    const char *code = take_quoted(&decoding->scratch, at);
    size_t count = 1;
    for (char *end; char_is_digit((*at)[strspn(*at, "(, ")]); *at = end)
        count = size_multiply(count, (size_t)strtoull(*at + strspn(*at, "(, "), &end, 10));
    if (str_equal(code, "?"))
        return decoding_fail(decoding, "input-data-unsupported-type", 0,
                             "its records are nested; give them flat fields such as 'position.x'");
    struct value_layout layout = {.is_known = true, .offset = array->item_size};
    bool is_padding = str_starts(code, "|V");
    if (!is_padding && !read_code(decoding, code, &layout))
        return false;
    size_t size = is_padding ? (size_t)strtoull(code + 2, NULL, 10) : scalars[layout.scalar].size;
    array->item_size = size_add(array->item_size, size_multiply(size, count));
    if (is_padding)
        return read_plain_bytes(decoding, name, layout.offset, array);
    size_t taken = 0;
    for (size_t c = 0; c < type->component_count; c++) {
        if (component_in_field(&type->components[c], name)) {
            array->layouts[c] = layout;
            array->layouts[c].offset += taken++ * size;
        }
    }
    if (!taken)
        decoding_warn(decoding, "input-data-field-left-out", 0, NULL,
                      "its field '%.40s' is left out: a %s has no field with that name", name,
                      type->name);
    return !taken || taken == count || (taken == 3 && count == 4) ||
           decoding_fail(decoding, "input-data-type-mismatch", 0,
                         "its field '%s' has %zu value%s, but in a %s it has %zu", name, count,
                         plural(count), type->name, taken);
}

static bool read_description(struct decoding *decoding, const char *at, struct array *array)
{
    const struct type *type = decoding->type;
    array->has_records = *at == '[';
    if (!array->has_records) {
        bool known = read_code(decoding, take_quoted(&decoding->scratch, &at), array->layouts);
        array->item_size = scalars[array->layouts->scalar].size;
        return known;
    }
    array->layout_count = type->component_count;
    for (at++; *at == '('; at += strspn(at, "), ")) {
        at++;
        if (!read_field(decoding, &at, array))
            return false;
    }
    for (size_t c = 0; c < type->component_count; c++) {
        if (!array->layouts[c].is_known)
            return decoding_fail(decoding, "input-data-type-mismatch", 0,
                                 "its records have no field for the '%s' of a %s",
                                 *type->components[c].name ? type->components[c].name : "value",
                                 type->name);
    }
    return true;
}

size_t npy_header_end(const unsigned char *bytes)
{
    if (memcmp(bytes, magic, strlen(magic)) != 0)
        return 0;
    size_t length = bytes[8] | (size_t)bytes[9] << 8;
    return bytes[6] == 1 ? 10 + length
                         : size_add(12, length | (size_t)bytes[10] << 16 | (size_t)bytes[11] << 24);
}

static bool read_header(struct decoding *decoding, struct array *array)
{
    const unsigned char *bytes = decoding->bytes;
    if (decoding->length < 12 || !npy_header_end(bytes))
        return decoding_fail(decoding, "input-data-wrong-format", 0, "it is not a NumPy .npy file");
    size_t start = bytes[6] == 1 ? 10 : 12;
    size_t length = npy_header_end(bytes) - start;
    if (length > decoding->length - start)
        return decoding_fail(decoding, "input-data-truncated", 0,
                             "the file ends inside its header");
    const char *header = pool_slice(&decoding->scratch, (const char *)bytes + start, length);
    if (!read_description(decoding, entry(header, "descr"), array))
        return false;
    array->column_major = str_starts(entry(header, "fortran_order"), "True");
    array->count = 1;
    const char *at = entry(header, "shape");
    if (*at != '(')
        return decoding_fail(decoding, "input-data-bad-header", 0, "its header gives no shape");
    for (at = str_skip_blanks(at + 1); *at != ')'; at += strspn(at, "L, ")) {
        char *end;
        if (!char_is_digit(*at) || array->axis_count == MOST_AXES)
            return decoding_fail(decoding, "input-data-bad-header", 0,
                                 "its shape is malformed, or has more than %d axes", MOST_AXES);
        array->axes[array->axis_count] = (size_t)strtoull(at, &end, 10);
        array->count = size_multiply(array->count, array->axes[array->axis_count++]);
        at = end;
    }
    array->values += start + length;
    size_t needed = size_multiply(array->count, array->item_size);
    size_t present = decoding->length - start - length;
    return needed <= present ||
           decoding_fail(decoding, "input-data-truncated", 0,
                         "it is incomplete: its shape needs %zu bytes, but it has %zu", needed,
                         present);
}

enum scalar npy_scalar(const char *header)
{
    const char *code = entry(header, "descr");
    enum scalar scalar = *code && strchr("'\"", *code) && code[1] ? 0 : SCALAR_COUNT;
    while (scalar < SCALAR_COUNT &&
           !str_starts(str_starts(code + 2, "b1") ? "u1" : code + 2, scalar_code(scalar).text))
        scalar++;
    return scalar;
}

/* Gives the value's bytes in the host's order, and returns its type. */
static enum scalar value_at(const struct array *array, size_t position, unsigned char *bytes)
{
    const struct value_layout *layout = &array->layouts[position % array->layout_count];
    size_t item = position / array->layout_count;
    if (array->column_major) {
        size_t stored = 0;
        for (size_t axis = array->axis_count; axis-- > 0; item /= array->axes[axis])
            stored = stored * array->axes[axis] + item % array->axes[axis];
        item = stored;
    }
    const unsigned char *from = array->values + item * array->item_size + layout->offset;
    size_t size = scalars[layout->scalar].size;
    for (size_t i = 0; i < size; i++)
        bytes[i] = from[layout->swapped ? size - 1 - i : i];
    return layout->scalar;
}

static bool store_values(struct decoding *decoding, const struct array *array)
{
    const struct type *type = decoding->type;
    for (size_t i = 0; i < array->count * array->layout_count; i++) {
        const struct component *part = &type->components[i % type->component_count];
        unsigned char bytes[sizeof(double)] = {0};
        enum scalar scalar = value_at(array, i, bytes);
        const char *failure = NULL;
        if (scalar == part->scalar) /* a conversion would change some NaNs */
            memcpy((char *)decoding->into + i / type->component_count * type->size + part->offset,
                   bytes, scalars[scalar].size);
        else
            failure = values_store(&decoding->scratch, type, decoding->into, i,
                                   scalar_load(scalar, bytes));
        if (failure)
            return decoding_fail(decoding, "input-data-value-does-not-fit", 0, "value %zu: %s",
                                 i + 1, failure);
    }
    return true;
}

static void note_narrowing(struct decoding *decoding, const struct array *array)
{
    const struct type *type = decoding->type;
    for (size_t c = 0; c < type->component_count; c++) {
        const struct scalar_info *from = &scalars[array->layouts[c % array->layout_count].scalar];
        const struct scalar_info *to = &scalars[type->components[c].scalar];
        if (from->size > to->size || (from->is_real && !to->is_real) ||
            (from->size == to->size && from->is_real != to->is_real)) {
            decoding_note(decoding, "input-data-narrowed", 0,
                          "it holds %s values, which are converted to %s%s", from->name, to->name,
                          to->is_real ? " and may be rounded" : "; each must fit exactly");
            return;
        }
    }
}

static struct shape shape_of(const struct array *array, size_t lanes)
{
    size_t rank = array->axis_count;
    bool has_lane_axis = lanes > 1 && rank && array->axes[rank - 1] == lanes;
    rank -= has_lane_axis;
    if (rank < 2 || rank > 3 || (lanes > 1 && !has_lane_axis))
        return shape_line(array->count / lanes);
    struct shape shape = {(unsigned)rank, {1, 1, 1}};
    for (size_t axis = 0; axis < rank; axis++)
        shape.extent[axis] = array->axes[rank - 1 - axis];
    return shape;
}

bool npy_decode(struct decoding *decoding)
{
    const struct type *type = decoding->type;
    struct array array = {
        .layouts = pool_alloc(&decoding->scratch, type->component_count, sizeof *array.layouts),
        .layout_count = 1,
        .values = decoding->bytes};
    if (!read_header(decoding, &array))
        return false;
    size_t value_count = array.count * array.layout_count;
    struct shape shape = shape_of(&array, array.has_records ? 1 : type->component_count);
    bool has_rows = !array.has_records && array.axis_count > 1;
    if (!decoding_set_rows(decoding, shape, value_count,
                           has_rows ? array.axes[array.axis_count - 1] : 1))
        return false;
    note_narrowing(decoding, &array);
    if (!decoding->into)
        return true;
    if (!array.has_records && !array.column_major && !array.layouts->swapped &&
        type_is_packed(type) && type->components[0].scalar == array.layouts->scalar) {
        memcpy(decoding->into, array.values, array.count * array.item_size);
        return true;
    }
    return store_values(decoding, &array);
}

const char *npy_encode(struct encoding *encoding)
{
    const struct type *type = encoding->type;
    struct strbuf header = {0};
    bool is_brief = type->is_struct && add_record_fields(&header, type, false) &&
                    header.length > LONGEST_DESCRIPTION;
    strbuf_free(&header);
    strbuf_add(&header, "{'descr': ");
    if (!type->is_struct) {
        strbuf_add(&header, dtype(type->components[0].scalar).text);
    } else if (!add_record_fields(&header, type, is_brief)) {
        strbuf_free(&header);
        return "its fields overlap, which an .npy file cannot store; use .csv or .bin";
    }
    if (header.length > LONGEST_DESCRIPTION + strlen("{'descr': "))
        strbuf_format(&encoding->remark,
                      "it has so many fields that numpy.load needs max_header_size=%zu",
                      2 * header.length);
    strbuf_add(&header, ", 'fortran_order': False, 'shape': (");
    for (unsigned axis = encoding->shape->rank; axis-- > 0;)
        strbuf_format(&header, "%zu, ", encoding->shape->extent[axis]);
    if (!type->is_struct && type->component_count > 1)
        strbuf_format(&header, "%zu", type->component_count);
    strbuf_add(&header, "), }");
    size_t length_bytes = header.length + HEADER_ALIGNMENT > UINT16_MAX ? 4 : 2;
    size_t size = strlen(magic) + 2 + length_bytes + header.length + 1;
    strbuf_format(&header, "%*s\n", (int)(size_round_up(size, HEADER_ALIGNMENT) - size), "");

    struct strbuf *out = &encoding->out;
    strbuf_add(out, magic);
    strbuf_add_bytes(out, length_bytes == 2 ? "\1" : "\2", 2);
    strbuf_add_bytes(out, &(uint32_t){htole32((uint32_t)header.length)}, length_bytes);
    strbuf_add(out, strbuf_text(&header));
    strbuf_free(&header);
    size_t count = shape_count(encoding->shape);
    if (type->is_struct || type_is_packed(type)) {
        strbuf_add_bytes(out, encoding->elements, count * type->size);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) /* a 3-vector, without its fourth lane of padding */
        strbuf_add_bytes(out, (const char *)encoding->elements + i * type->size,
                         type->size / 4 * 3);
    return NULL;
}
