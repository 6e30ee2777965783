#include "core/value/type.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const struct scalar_info scalars[SCALAR_COUNT] = {
    [SCALAR_CHAR] = {"char", 1, false, true, 0},
    [SCALAR_UCHAR] = {"uchar", 1, false, false, 0},
    [SCALAR_SHORT] = {"short", 2, false, true, 0},
    [SCALAR_USHORT] = {"ushort", 2, false, false, 0},
    [SCALAR_INT] = {"int", 4, false, true, 0},
    [SCALAR_UINT] = {"uint", 4, false, false, 0},
    [SCALAR_LONG] = {"long", 8, false, true, 0},
    [SCALAR_ULONG] = {"ulong", 8, false, false, 0},
    [SCALAR_HALF] = {"half", 2, true, true, 2e-3},
    [SCALAR_FLOAT] = {"float", 4, true, true, 1e-5},
    [SCALAR_DOUBLE] = {"double", 8, true, true, 1e-12},
};

static const unsigned vector_widths[] = {1, 2, 3, 4, 8, 16};

static double half_to_real(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1f;
    int fraction = bits & 0x3ff;
    double size = exponent ? ldexp(fraction + 1024, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 0x1f)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

static uint16_t real_to_half(double value)
{
    unsigned sign = signbit(value) ? 0x8000 : 0;
    double size = fabs(value);
    if (!(size < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    /* A fraction that rounds up to 2048 carries into the exponent, as it should. */
    unsigned fraction = (unsigned)nearbyint(ldexp(size, 10 - exponent));
    return (uint16_t)(sign | (((unsigned)(exponent + 14) << 10) + fraction));
}

/* Packed structs leave components unaligned, so they are only ever copied. */
#define LOADED(ctype, from) (*(ctype *)memcpy(&(ctype){0}, from, sizeof(ctype)))
#define STORE(ctype, to, value) memcpy(to, &(ctype){(ctype)(value)}, sizeof(ctype))

struct number scalar_load(enum scalar scalar, const void *from)
{
    switch (scalar) {
    case SCALAR_CHAR:
        return number_integer(LOADED(int8_t, from));
    case SCALAR_UCHAR:
        return number_integer(LOADED(uint8_t, from));
    case SCALAR_SHORT:
        return number_integer(LOADED(int16_t, from));
    case SCALAR_USHORT:
        return number_integer(LOADED(uint16_t, from));
    case SCALAR_INT:
        return number_integer(LOADED(int32_t, from));
    case SCALAR_UINT:
        return number_integer(LOADED(uint32_t, from));
    case SCALAR_LONG:
        return number_integer(LOADED(int64_t, from));
    case SCALAR_ULONG:
        return number_unsigned(LOADED(uint64_t, from));
    case SCALAR_HALF:
        return number_real(half_to_real(LOADED(uint16_t, from)));
    case SCALAR_FLOAT:
        return number_real(LOADED(float, from));
    default:
        return number_real(LOADED(double, from));
    }
}

static uint64_t integer_bits(struct number value)
{
    if (value.kind == NUMBER_REAL)
        value.real = trunc(value.real);
    return number_make_whole(&value) ? value.bits : 0;
}

void scalar_store(enum scalar scalar, void *to, struct number value)
{
    if (scalar == SCALAR_FLOAT)
        STORE(float, to, number_to_real(value));
    else if (scalar == SCALAR_DOUBLE)
        STORE(double, to, number_to_real(value));
    else if (scalar == SCALAR_HALF)
        STORE(uint16_t, to, real_to_half(number_to_real(value)));
    else if (scalars[scalar].size == 1)
        STORE(uint8_t, to, integer_bits(value));
    else if (scalars[scalar].size == 2)
        STORE(uint16_t, to, integer_bits(value));
    else if (scalars[scalar].size == 4)
        STORE(uint32_t, to, integer_bits(value));
    else
        STORE(uint64_t, to, integer_bits(value));
}

struct number scalar_convert(enum scalar scalar, struct number value)
{
    uint64_t stored;
    scalar_store(scalar, &stored, value);
    return scalar_load(scalar, &stored);
}

bool scalar_holds(enum scalar scalar, struct number value)
{
    struct number kept = scalar_convert(scalar, value);
    if (scalars[scalar].is_real)
        return isfinite(kept.real) || !isfinite(number_to_real(value));
    return number_make_whole(&value) && number_compare(kept, value) == 0;
}

struct label scalar_range_text(enum scalar scalar)
{
    const struct scalar_info *info = &scalars[scalar];
    if (info->is_real) {
        double largest = scalar == SCALAR_FLOAT ? FLT_MAX : DBL_MAX;
        return label_format("numbers up to %g", scalar == SCALAR_HALF ? 65504 : largest);
    }
    uint64_t largest = UINT64_MAX >> (64 - 8 * info->size + info->is_signed);
    return label_format("whole numbers from %" PRId64 " to %" PRIu64,
                        info->is_signed ? -(int64_t)largest - 1 : 0, largest);
}

struct label scalar_text(enum scalar scalar, struct number value)
{
    if (scalar == SCALAR_HALF && value.kind == NUMBER_REAL && isfinite(value.real)) {
        struct label brief = label_format("%.4g", value.real);
        bool same = real_to_half(strtod(brief.text, NULL)) == real_to_half(value.real);
        return same && fabs(value.real) < 1e4 ? brief : label_format("%.5g", value.real);
    }
    return number_text(value, scalar == SCALAR_FLOAT);
}

bool scalar_close(struct number got, struct number expected, double tolerance, double unit)
{
    double distance = number_distance(got, expected);
    return distance == 0 || (isfinite(distance) &&
                             distance <= tolerance * fmax(unit, fabs(number_to_real(expected))));
}

/* Its place among all values of the real type, counted from zero. */
static struct number ordinal(enum scalar scalar, struct number value)
{
    static const enum scalar words[] = {[2] = SCALAR_USHORT, [4] = SCALAR_UINT, [8] = SCALAR_ULONG};
    uint64_t stored;
    double real = number_to_real(value);
    scalar_store(scalar, &stored, number_real(fabs(real)));
    if (isinf(scalar_load(scalar, &stored).real)) /* 1e300 is not next to the largest float */
        return number_real(INFINITY);
    int64_t place = scalar_load(words[scalars[scalar].size], &stored).integer;
    return number_integer(real < 0 ? -place : place);
}

double scalar_ulps(enum scalar scalar, struct number a, struct number b)
{
    double distance = number_distance(a, b);
    if (!scalars[scalar].is_real || distance == 0 || isinf(distance))
        return distance;
    return number_distance(ordinal(scalar, a), ordinal(scalar, b));
}

struct type type_vector(struct pool *pool, enum scalar scalar, unsigned lanes)
{
    const struct scalar_info *info = &scalars[scalar];
    struct type type = {
        .name = lanes == 1 ? info->name : pool_format(pool, "%s%u", info->name, lanes),
        .size = info->size * (lanes == 3 ? 4 : lanes),
        .components = pool_alloc(pool, lanes, sizeof *type.components),
        .component_count = lanes,
    };
    for (unsigned lane = 0; lane < lanes; lane++) {
        const char *name =
            lanes > 4 ? pool_format(pool, "s%x", lane) : pool_slice(pool, &"xyzw"[lane], lanes > 1);
        type.components[lane] = (struct component){name, scalar, lane * info->size};
    }
    return type;
}

/* C's longer spellings, as drivers report them, in OpenCL's short form. */
static const char *short_name(struct pool *pool, const char *name)
{
    struct strings words = strings_split(pool, name, " \t");
    const char *base = NULL;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (str_among(word, "const volatile signed unsigned int"))
            continue;
        if (base)
            return name;
        base = word;
    }
    bool is_unsigned = strings_has(&words, "unsigned");
    if (!base && !is_unsigned && !strings_has(&words, "int") && !strings_has(&words, "signed"))
        return name;
    return pool_format(pool, "%s%s", is_unsigned ? "u" : "", base ? base : "int");
}

bool type_from_name(struct pool *pool, const char *name, struct type *out)
{
    name = short_name(pool, name);
    for (enum scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        if (!str_starts(name, scalars[scalar].name))
            continue;
        const char *width = name + strlen(scalars[scalar].name);
        if (*width && !str_among(width, "2 3 4 8 16"))
            continue;
        *out = type_vector(pool, scalar, *width ? (unsigned)strtoul(width, NULL, 10) : 1);
        return true;
    }
    return false;
}

struct strings type_builtin_names(struct pool *pool)
{
    struct strings names = {0};
    for (size_t width = 0; width < COUNT_OF(vector_widths); width++) {
        for (enum scalar scalar = 0; scalar < SCALAR_COUNT; scalar++)
            strings_add(pool, &names, type_vector(pool, scalar, vector_widths[width]).name);
    }
    return names;
}

struct type type_copy(struct pool *pool, const struct type *type)
{
    struct type copy = *type;
    copy.name = pool_text(pool, type->name);
    copy.components =
        pool_copy(pool, type->components, type->component_count, sizeof *type->components);
    for (size_t i = 0; i < copy.component_count; i++)
        copy.components[i].name = pool_text(pool, copy.components[i].name);
    return copy;
}

bool type_same_layout(const struct type *a, const struct type *b)
{
    bool same = a->size == b->size && a->component_count == b->component_count;
    for (size_t i = 0; same && i < a->component_count; i++)
        same = a->components[i].scalar == b->components[i].scalar &&
               a->components[i].offset == b->components[i].offset;
    return same;
}

bool type_is_text(const struct type *type)
{
    return type->size == 1 && !type->is_struct;
}

bool type_is_packed(const struct type *type)
{
    return !type->is_struct && type->component_count && type->component_count != 3;
}

size_t type_unpadded_size(const struct type *type)
{
    size_t size = 0;
    for (size_t i = 0; i < type->component_count; i++)
        size += scalars[type->components[i].scalar].size;
    return size;
}

bool component_in_field(const struct component *component, const char *field)
{
    return str_starts(component->name, field) && strchr(".[", component->name[strlen(field)]);
}

struct field_components type_field(const struct type *type, const char *field)
{
    struct field_components found = {0};
    for (size_t i = type->component_count; i-- > 0;) {
        if (!field || component_in_field(&type->components[i], field))
            found = (struct field_components){i, found.count + 1};
    }
    return found;
}

struct strings type_fields(struct pool *pool, const struct type *type)
{
    struct strings fields = {0};
    for (size_t i = 0; i < type->component_count; i++) {
        const char *name = type->components[i].name;
        if (*name && (!fields.count ||
                      !component_in_field(&type->components[i], fields.items[fields.count - 1])))
            strings_add(pool, &fields, pool_slice(pool, name, strcspn(name, ".[")));
    }
    return fields;
}

struct number type_load(const struct type *type, const void *elements, size_t index,
                        size_t component)
{
    const struct component *part = &type->components[component];
    return scalar_load(part->scalar, (const char *)elements + index * type->size + part->offset);
}

void type_store(const struct type *type, void *elements, size_t index, size_t component,
                struct number value)
{
    const struct component *part = &type->components[component];
    scalar_store(part->scalar, (char *)elements + index * type->size + part->offset, value);
}

static const char *field_text(struct pool *pool, const struct type *type, const void *element,
                              const char *name)
{
    struct field_components field = type_field(type, name);
    struct strings values = {0};
    for (size_t i = field.first; i < field.first + field.count; i++) {
        struct label text = scalar_text(type->components[i].scalar, type_load(type, element, 0, i));
        strings_add(pool, &values, pool_text(pool, text.text));
    }
    return pool_format(pool, field.count == 1 ? "%s" : "(%s)", strings_join(pool, &values, ", "));
}

const char *type_element_text(struct pool *pool, const struct type *type, const void *elements,
                              size_t index)
{
    const void *element = (const char *)elements + index * type->size;
    if (!type->is_struct)
        return field_text(pool, type, element, NULL);
    struct strings fields = type_fields(pool, type);
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i] = pool_format(pool, "%s %s", fields.items[i],
                                      field_text(pool, type, element, fields.items[i]));
    return pool_format(pool, "{%s}", strings_join(pool, &fields, ", "));
}
