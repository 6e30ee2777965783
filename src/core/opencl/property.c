#include "core/opencl/property.h"

#include "base/strbuf.h"
#include "core/opencl/clerror.h"

#include <inttypes.h>
#include <string.h>

const struct property *properties_find(const struct properties *properties, uint32_t code)
{
    for (size_t i = 0; i < properties->count; i++) {
        if (property_table[properties->items[i].row].code == code &&
            properties->items[i].status == CL_SUCCESS)
            return &properties->items[i];
    }
    return NULL;
}

const char *properties_text(const struct properties *properties, uint32_t code)
{
    const struct property *property = properties_find(properties, code);
    return property ? property->bytes : "";
}

static uint64_t read_unsigned(const struct property *property, size_t index, size_t width)
{
    uint32_t narrow = 0;
    uint64_t wide = 0;
    if ((width == sizeof narrow || width == sizeof wide) && index < property->size / width)
        memcpy(width == sizeof narrow ? (void *)&narrow : &wide,
               (const char *)property->bytes + index * width, width);
    return wide | narrow;
}

uint64_t property_number(const struct property *property)
{
    return property ? read_unsigned(property, 0, property->size) : 0;
}

static size_t item_width(const struct property *property)
{
    enum property_format format = property_table[property->row].format;
    return format == FORMAT_CHOICES_32 || format == FORMAT_PCI_ADDRESS ? sizeof(uint32_t)
                                                                       : sizeof(size_t);
}

size_t property_item_count(const struct property *property)
{
    return property->size / item_width(property);
}

uint64_t property_item(const struct property *property, size_t index)
{
    return property ? read_unsigned(property, index, item_width(property)) : 0;
}

static const char *word_for(struct pool *pool, const struct property_word *words, uint64_t value,
                            bool plain)
{
    for (; words->name; words++) {
        if (words->value == value)
            return plain ? words->plain : words->name;
    }
    return pool_format(pool, "0x%" PRIx64, value);
}

struct strings property_words(struct pool *pool, const struct property *property, bool plain)
{
    const struct property_info *info = &property_table[property->row];
    struct strings words = {0};
    uint64_t value = property_number(property);
    if (info->format == FORMAT_CHOICE) {
        strings_add(pool, &words, word_for(pool, info->words, value, plain));
    } else if (info->format == FORMAT_FLAGS) {
        for (uint64_t bit = 1; bit; bit <<= 1) {
            if (value & bit)
                strings_add(pool, &words, word_for(pool, info->words, bit, plain));
        }
    } else {
        for (size_t i = 0; i < property_item_count(property); i++)
            strings_add(pool, &words,
                        word_for(pool, info->words, property_item(property, i), plain));
    }
    return words;
}

bool property_versioned_name(const struct property *property, size_t index,
                             struct versioned_name *out)
{
    if (index >= property->size / sizeof *out)
        return false;
    memcpy(out, (const char *)property->bytes + index * sizeof *out, sizeof *out);
    out->name[sizeof out->name - 1] = '\0';
    return true;
}

static struct label version_text(uint64_t version)
{
    return label_format("%" PRIu64 ".%" PRIu64 ".%" PRIu64, version >> 22, version >> 12 & 0x3ff,
                        version & 0xfff);
}

static const char *list_text(struct pool *pool, const struct property *property,
                             enum property_format format)
{
    struct strings parts = {0};
    struct versioned_name entry;
    if (format == FORMAT_SIZES) {
        for (size_t i = 0; i < property_item_count(property); i++)
            strings_add(pool, &parts, pool_format(pool, "%" PRIu64, property_item(property, i)));
    } else if (format == FORMAT_VERSIONED_NAMES) {
        for (size_t i = 0; property_versioned_name(property, i, &entry); i++)
            strings_add(pool, &parts,
                        pool_format(pool, "%s %s", entry.name, version_text(entry.version).text));
    } else {
        parts = property_words(pool, property, true);
    }
    return parts.count ? strings_join(pool, &parts, ", ") : "none";
}

static const char *uuid_text(struct pool *pool, const struct property *property)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < property->size; i++) {
        bool starts_part = property->size == 16 ? i >= 4 && i <= 10 && i % 2 == 0 : i == 2;
        strbuf_format(&text, "%s%02x", starts_part ? "-" : "",
                      ((const unsigned char *)property->bytes)[i]);
    }
    return strbuf_finish(&text, pool);
}

const char *property_text(struct pool *pool, const struct property *property)
{
    if (property->status != CL_SUCCESS)
        return pool_format(pool, "query failed: %s", clerror_name(property->status).text);
    enum property_format format = property_table[property->row].format;
    uint64_t number = property_number(property);
    switch (format) {
    case FORMAT_TEXT:
    case FORMAT_EXTENSIONS:
        return *str_skip_blanks(property->bytes)
                   ? str_trim(pool, property->bytes, strlen(property->bytes))
                   : "none";
    case FORMAT_COUNT:
        return pool_text(pool, units_count(number).text);
    case FORMAT_BYTES:
        return pool_text(pool, units_bytes(number).text);
    case FORMAT_BITS:
        return pool_format(pool, "%" PRIu64 " bits", number);
    case FORMAT_MEGAHERTZ:
        return pool_format(pool, "%" PRIu64 " MHz", number);
    case FORMAT_NANOSECONDS:
        return pool_text(pool, units_time(number).text);
    case FORMAT_HEX:
        return pool_format(pool, "0x%" PRIx64, number);
    case FORMAT_TRUTH:
        return number ? "yes" : "no";
    case FORMAT_VERSION:
        return pool_text(pool, version_text(number).text);
    case FORMAT_UUID:
        return uuid_text(pool, property);
    case FORMAT_PCI_ADDRESS:
        return pool_format(pool, "%04" PRIx64 ":%02" PRIx64 ":%02" PRIx64 ".%" PRIx64,
                           property_item(property, 0), property_item(property, 1),
                           property_item(property, 2), property_item(property, 3));
    default:
        return list_text(pool, property, format);
    }
}

struct image_format image_format_for(const struct type *type, char access)
{
    static const cl_channel_type as_integers[SCALAR_COUNT] = {CL_SIGNED_INT8,  CL_UNSIGNED_INT8,
                                                              CL_SIGNED_INT16, CL_UNSIGNED_INT16,
                                                              CL_SIGNED_INT32, CL_UNSIGNED_INT32};
    static const cl_channel_type as_reals[SCALAR_COUNT] = {
        CL_SNORM_INT8, CL_UNORM_INT8, CL_SNORM_INT16, CL_UNORM_INT16, [SCALAR_HALF] = CL_HALF_FLOAT,
        CL_FLOAT};
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    return (struct image_format){
        orders[type->component_count],
        (access == 'f' ? as_reals : as_integers)[type->components[0].scalar]};
}

static const char *numbered_name(struct pool *pool, const char *names, uint32_t first,
                                 uint32_t value)
{
    struct strings list = strings_split(pool, names, " ");
    return value - first < list.count ? list.items[value - first]
                                      : pool_format(pool, "0x%x", value);
}

const char *image_order_name(struct pool *pool, uint32_t order)
{
    return numbered_name(pool,
                         "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH "
                         "DEPTH_STENCIL sRGB sRGBx sRGBA sBGRA ABGR",
                         CL_R, order);
}

const char *image_channel_name(struct pool *pool, uint32_t type)
{
    return numbered_name(pool,
                         "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 "
                         "UNORM_SHORT_555 UNORM_INT_101010 "
                         "SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 "
                         "UNSIGNED_INT32 HALF_FLOAT FLOAT UNORM_INT24 UNORM_INT_101010_2",
                         CL_SNORM_INT8, type);
}

bool image_format_parse(const char *text, struct image_format *out)
{
    struct pool pool = {0};
    struct strings words =
        strings_split(&pool, str_replace_all(&pool, str_lower(&pool, text), "cl_", ""), ", ");
    *out = (struct image_format){0};
    for (uint32_t order = CL_R; words.count == 2 && order <= CL_ABGR; order++) {
        if (str_equal_nocase(words.items[0], image_order_name(&pool, order)))
            out->order = order;
    }
    for (uint32_t type = CL_SNORM_INT8; words.count == 2 && type <= CL_UNORM_INT_101010_2; type++) {
        if (str_equal_nocase(words.items[1], image_channel_name(&pool, type)))
            out->channel = type;
    }
    pool_free(&pool);
    return out->order && out->channel;
}

bool image_format_type(struct pool *pool, struct image_format format, struct type *out)
{
    /* In the order of the channel types. */
    static const enum scalar stored[] = {
        SCALAR_CHAR, SCALAR_SHORT, SCALAR_UCHAR, SCALAR_USHORT, SCALAR_USHORT, SCALAR_USHORT,
        SCALAR_UINT, SCALAR_CHAR,  SCALAR_SHORT, SCALAR_INT,    SCALAR_UCHAR,  SCALAR_USHORT,
        SCALAR_UINT, SCALAR_HALF,  SCALAR_FLOAT, SCALAR_UINT,   SCALAR_UINT};
    const char *order = image_order_name(pool, format.order);
    bool is_packed =
        str_among(image_channel_name(pool, format.channel),
                  "UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 UNORM_INT_101010_2");
    unsigned lanes = is_packed || str_among(order, "R A INTENSITY LUMINANCE DEPTH") ? 1
                     : str_among(order, "RG RA")                                    ? 2
                     : str_among(order, "RGBA BGRA ARGB ABGR sRGBA sBGRA")          ? 4
                                                                                    : 0;
    if (!lanes || format.channel - CL_SNORM_INT8 >= COUNT_OF(stored))
        return false;
    *out = type_vector(pool, stored[format.channel - CL_SNORM_INT8], lanes);
    return true;
}
