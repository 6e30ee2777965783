/* NumPy's array format: a magic word, a Python dictionary as the header, and the values. */
#include "formats/data_codec.h"

#include "model/values.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_AXES = 8, HEADER_ALIGNMENT = 64 };

static const char magic[] = "\x93NUMPY";

struct array {
    enum scalar scalar;
    bool swapped, column_major;
    bool is_own_struct;     /* it has the very layout of the buffer's struct */
    size_t axes[MOST_AXES]; /* the slowest first */
    size_t axis_count;
    size_t count;
    const unsigned char *values;
};

static char host_order(void)
{
    const uint16_t one = 1;
    return *(const char *)&one ? '<' : '>';
}

static struct label scalar_code(enum scalar scalar)
{
    const struct scalar_info *info = &scalars[scalar];
    int integer = info->is_signed ? 'i' : 'u';
    return label_format("%c%zu", info->is_real ? 'f' : integer, info->size);
}

static void add_description(struct strbuf *out, const struct type *type)
{
    size_t end = 0;
    strbuf_add(out, type->is_struct ? "[" : "");
    for (size_t c = 0; c < (type->is_struct ? type->component_count : 1); c++) {
        const struct component *part = &type->components[c];
        if (part->offset > end)
            strbuf_format(out, "('', '|V%zu'), ", part->offset - end);
        struct label code =
            label_format("'%c%s'", scalars[part->scalar].size == 1 ? '|' : host_order(),
                         scalar_code(part->scalar).text);
        if (type->is_struct)
            strbuf_format(out, "('%s', %s)%s", part->name, code.text,
                          c + 1 < type->component_count ? ", " : "");
        else
            strbuf_add(out, code.text);
        end = part->offset + scalars[part->scalar].size;
    }
    if (type->is_struct && end < type->size)
        strbuf_format(out, ", ('', '|V%zu')", type->size - end);
    strbuf_add(out, type->is_struct ? "]" : "");
}

static const char *entry(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? str_skip_blanks(at + 1) : "";
}

static bool read_description(struct decoding *decoding, const char *text, struct array *array)
{
    struct strbuf own = {0};
    add_description(&own, decoding->type);
    array->is_own_struct = decoding->type->is_struct && str_starts(text, strbuf_text(&own));
    strbuf_free(&own);
    if (array->is_own_struct)
        return true;
    if (*text == '[')
        return decoding_fail(decoding, 0,
                             "its records do not have the fields and padding of a %s; save a plain "
                             "array with a column per component",
                             decoding->type->name);
    const char *code = pool_slice(&decoding->scratch, text + (*text != '\0'),
                                  *text ? strcspn(text + 1, "'\"") : 0);
    array->swapped = *code && strchr("<>", *code) && *code != host_order();
    for (array->scalar = 0; *code && array->scalar < SCALAR_COUNT; array->scalar++) {
        if (str_equal(str_equal(code + 1, "b1") ? "u1" : code + 1, scalar_code(array->scalar).text))
            return true;
    }
    return decoding_fail(decoding, 0, "its dtype '%.20s' is not a plain integer or float", code);
}

static bool read_header(struct decoding *decoding, struct array *array)
{
    const unsigned char *bytes = decoding->bytes;
    if (decoding->length < 12 || memcmp(bytes, magic, strlen(magic)) != 0)
        return decoding_fail(decoding, 0, "it is not a NumPy .npy file");
    size_t start = bytes[6] == 1 ? 10 : 12;
    size_t length = bytes[8] | (size_t)bytes[9] << 8 |
                    (start == 12 ? (size_t)bytes[10] << 16 | (size_t)bytes[11] << 24 : 0);
    if (length > decoding->length - start)
        return decoding_fail(decoding, 0, "the file ends inside its header");
    const char *header = pool_slice(&decoding->scratch, (const char *)bytes + start, length);
    if (!read_description(decoding, entry(header, "descr"), array))
        return false;
    array->column_major = str_starts(entry(header, "fortran_order"), "True");
    array->count = 1;
    const char *at = entry(header, "'shape'");
    if (*at != '(')
        return decoding_fail(decoding, 0, "its header gives no shape");
    for (at = str_skip_blanks(at + 1); *at != ')'; at += strspn(at, "L, ")) {
        char *end;
        if (!char_is_digit(*at) || array->axis_count == MOST_AXES)
            return decoding_fail(decoding, 0, "its shape is malformed, or has more than %d axes",
                                 MOST_AXES);
        array->axes[array->axis_count] = (size_t)strtoull(at, &end, 10);
        array->count = size_multiply(array->count, array->axes[array->axis_count++]);
        at = end;
    }
    array->values += start + length;
    size_t needed = size_multiply(array->count, array->is_own_struct ? decoding->type->size
                                                                     : scalars[array->scalar].size);
    size_t present = decoding->length - start - length;
    return needed <= present ||
           decoding_fail(decoding, 0,
                         "it is cut short: its shape needs %zu bytes, and %zu are there", needed,
                         present);
}

static struct number value_at(const struct array *array, size_t position)
{
    if (array->column_major) {
        size_t stored = 0;
        for (size_t axis = array->axis_count; axis-- > 0; position /= array->axes[axis])
            stored = stored * array->axes[axis] + position % array->axes[axis];
        position = stored;
    }
    size_t size = scalars[array->scalar].size;
    unsigned char bytes[sizeof(double)] = {0};
    for (size_t i = 0; i < size; i++)
        bytes[i] = array->values[position * size + (array->swapped ? size - 1 - i : i)];
    return scalar_load(array->scalar, bytes);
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
    struct array array = {.values = decoding->bytes};
    if (!read_header(decoding, &array))
        return false;
    const char *failure =
        array.is_own_struct ? NULL : values_check_count(&decoding->scratch, type, array.count);
    if (failure)
        return decoding_fail(decoding, 0, "%s", failure);
    if (!decoding_set_shape(decoding,
                            shape_of(&array, array.is_own_struct ? 1 : type->component_count)))
        return false;
    if (!array.is_own_struct && array.axis_count > 1)
        decoding_check_rows(decoding, array.axes[array.axis_count - 1]);
    if (!decoding->into)
        return true;
    if (array.is_own_struct && array.column_major && array.axis_count > 1)
        return decoding_fail(
            decoding, 0,
            "records in Fortran order are not supported; save them with numpy.ascontiguousarray");
    if (array.is_own_struct ||
        (type_is_packed(type) && type->components[0].scalar == array.scalar && !array.swapped &&
         !array.column_major)) {
        memcpy(decoding->into, array.values, shape_count(&decoding->shape) * type->size);
        return true;
    }
    for (size_t i = 0; i < array.count; i++) {
        if ((failure =
                 values_store(&decoding->scratch, type, decoding->into, i, value_at(&array, i))))
            return decoding_fail(decoding, 0, "value %zu: %s", i + 1, failure);
    }
    return true;
}

const char *npy_encode(struct encoding *encoding)
{
    const struct type *type = encoding->type;
    struct strbuf header = {0};
    strbuf_add(&header, "{'descr': ");
    add_description(&header, type);
    strbuf_add(&header, ", 'fortran_order': False, 'shape': (");
    for (unsigned axis = encoding->shape->rank; axis-- > 0;)
        strbuf_format(&header, "%zu, ", encoding->shape->extent[axis]);
    if (!type->is_struct && type->component_count > 1)
        strbuf_format(&header, "%zu", type->component_count);
    strbuf_add(&header, "), }");
    size_t length_bytes = header.length + HEADER_ALIGNMENT > UINT16_MAX ? 4 : 2;
    while ((strlen(magic) + 2 + length_bytes + header.length + 1) % HEADER_ALIGNMENT)
        strbuf_add_char(&header, ' ');
    strbuf_add_char(&header, '\n');

    struct strbuf *out = &encoding->out;
    strbuf_add(out, magic);
    strbuf_add_bytes(out, length_bytes == 2 ? "\1" : "\2", 2);
    for (size_t i = 0; i < length_bytes; i++)
        strbuf_add_char(out, (char)(header.length >> 8 * i & 0xff));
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
