#include "core/datafile/csv_write.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_nan(struct number value)
{
    return value.kind == NUMBER_REAL && isnan(value.real);
}

/* The unsigned type of the same size. */
static enum scalar bits_scalar(enum scalar real)
{
    if (real == SCALAR_HALF)
        return SCALAR_USHORT;
    return real == SCALAR_FLOAT ? SCALAR_UINT : SCALAR_ULONG;
}

/* Such as "7fffffff*3 7fc00000*1". */
static void add_nan_comment(struct encoding *encoding)
{
    const struct type *type = encoding->type;
    struct strbuf runs = {0};
    bool are_usual = true;
    uint64_t last = 0;
    size_t repeats = 0;
    for (size_t i = 0, count = shape_count(encoding->shape) * type->component_count; i < count;
         i++) {
        const struct component *part = &type->components[i % type->component_count];
        const char *at = (const char *)encoding->elements + i / type->component_count * type->size +
                         part->offset;
        struct number value = scalar_load(part->scalar, at);
        if (!is_nan(value))
            continue;
        char usual[sizeof(double)];
        scalar_store(part->scalar, usual, number_real(copysign(NAN, value.real)));
        are_usual &= memcmp(usual, at, scalars[part->scalar].size) == 0;
        uint64_t bits = scalar_load(bits_scalar(part->scalar), at).bits;
        if (repeats && bits != last)
            strbuf_format(&runs, " %" PRIx64 "*%zu", last, repeats);
        repeats = bits == last ? repeats + 1 : 1;
        last = bits;
    }
    if (!are_usual)
        strbuf_format(&encoding->out, CSV_NAN_COMMENT "%s %" PRIx64 "*%zu\n", strbuf_text(&runs),
                      last, repeats);
    strbuf_free(&runs);
}

void csv_restore_nans(struct decoding *decoding, const char *comment)
{
    const struct type *type = decoding->type;
    uint64_t bits = 0;
    uint64_t repeats = 0;
    comment += strlen(CSV_NAN_COMMENT);
    for (size_t i = 0, count = shape_count(&decoding->shape) * type->component_count; i < count;
         i++) {
        const struct component *part = &type->components[i % type->component_count];
        char *at = (char *)decoding->into + i / type->component_count * type->size + part->offset;
        if (!is_nan(scalar_load(part->scalar, at)))
            continue;
        if (!repeats) {
            char *end;
            bits = strtoull(comment, &end, 16);
            if (*end != '*' || !(repeats = strtoull(end + 1, &end, 10)))
                return;
            comment = end;
        }
        repeats--;
        char restored[sizeof(double)];
        scalar_store(bits_scalar(part->scalar), restored, number_unsigned(bits));
        if (is_nan(scalar_load(part->scalar, restored))) /* the buffer may have another type now */
            memcpy(at, restored, scalars[part->scalar].size);
    }
}

const char *csv_encode(struct encoding *encoding)
{
    char separator = str_equal(encoding->suffix, ".tsv") ? '\t' : ',';
    const struct type *type = encoding->type;
    size_t per_row = encoding->shape->rank > 1 ? encoding->shape->extent[0] : 1;
    for (size_t c = 0; type->is_struct && per_row == 1 && c < type->component_count; c++)
        strbuf_format(&encoding->out, "%s%c", type->components[c].name,
                      c + 1 < type->component_count ? separator : '\n');
    for (size_t i = 0, count = shape_count(encoding->shape); i < count; i++) {
        for (size_t c = 0; c < type->component_count; c++) {
            enum scalar scalar = type->components[c].scalar;
            struct number value = type_load(type, encoding->elements, i, c);
            struct label text = is_nan(value) && signbit(value.real) ? label_format("-nan")
                                                                     : scalar_text(scalar, value);
            strbuf_add(&encoding->out, text.text);
            if (per_row == 2 && scalars[scalar].is_real &&
                !strpbrk(text.text, ".en")) /* "1,5" would read two ways */
                strbuf_add(&encoding->out, ".0");
            bool ends_row = c + 1 == type->component_count && (i + 1) % per_row == 0;
            strbuf_add_char(&encoding->out, (char)(ends_row ? '\n' : separator));
        }
    }
    add_nan_comment(encoding);
    return NULL;
}
