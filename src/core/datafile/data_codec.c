#include "core/datafile/data_codec.h"

#include "core/value/values.h"

bool decoding_fail(struct decoding *decoding, const char *id, unsigned line, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = pool_vformat(&decoding->scratch, format, arguments);
    va_end(arguments);
    return findings_input_error(decoding->findings, id,
                                (struct place){.file = decoding->path, .line = line}, "%s", reason);
}

void decoding_warn(struct decoding *decoding, const char *id, unsigned line, const char *fix,
                   const char *format, ...)
{
    if (decoding->into) /* it was said when the shape was read */
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = pool_vformat(&decoding->scratch, format, arguments);
    va_end(arguments);
    findings_add(decoding->findings, id, SEVERITY_WARNING,
                 (struct place){.file = decoding->path, .line = line}, "%s", message);
    findings_suggest(decoding->findings, fix);
}

void decoding_note(struct decoding *decoding, const char *id, unsigned line, const char *format,
                   ...)
{
    if (decoding->into)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = pool_vformat(&decoding->scratch, format, arguments);
    va_end(arguments);
    findings_add(decoding->findings, id, SEVERITY_NOTE,
                 (struct place){.file = decoding->path, .line = line}, "%s", message);
}

bool decoding_set_shape(struct decoding *decoding, struct shape shape)
{
    decoding->shape = shape;
    if (!shape_count(&shape))
        return decoding_fail(decoding, "input-data-empty", 0, "the file holds no data");
    return !decoding->into || shape_count(&shape) <= decoding->capacity ||
           decoding_fail(decoding, "input-data-changed", 0,
                         "the file grew while it was being read");
}

bool decoding_set_rows(struct decoding *decoding, struct shape shape, size_t values, size_t columns)
{
    size_t lanes = decoding->type->component_count;
    const char *failure = values_check_count(&decoding->scratch, decoding->type, values);
    if (failure)
        return decoding_fail(decoding, "input-data-partial-element", 0, "%s", failure);
    if (columns % lanes && lanes % columns)
        decoding_warn(
            decoding, "input-data-elements-span-rows", 0, "put only complete elements in each row",
            "a row has %zu numbers and a %s takes %zu, so an element continues in the next row",
            columns, decoding->type->name, lanes);
    return decoding_set_shape(decoding, shape);
}
