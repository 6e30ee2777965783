#include "formats/data_codec.h"

#include "base/file.h"

#include <string.h>

static const struct codec {
    const char *suffix;
    bool (*decode)(struct decoding *decoding);
    const char *(*encode)(struct encoding *encoding);
} codecs[] = {
    {".csv", csv_decode, csv_encode}, {".tsv", csv_decode, tsv_encode},
    {".npy", npy_decode, npy_encode}, {".png", png_decode, png_encode},
    {".pgm", pnm_decode, pgm_encode}, {".ppm", pnm_decode, ppm_encode},
};

static const struct codec *codec_for(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (str_ends_nocase(path, codecs[i].suffix))
            return &codecs[i];
    }
    return NULL;
}

bool decoding_fail(struct decoding *decoding, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = pool_vformat(&decoding->scratch, format, arguments);
    va_end(arguments);
    return findings_refuse(decoding->findings, (struct place){.file = decoding->path, .line = line},
                           "%s", reason);
}

bool decoding_set_shape(struct decoding *decoding, struct shape shape)
{
    decoding->shape = shape;
    if (!shape_count(&shape))
        return decoding_fail(decoding, 0, "the file holds no data");
    return !decoding->into || shape_count(&shape) <= decoding->capacity ||
           decoding_fail(decoding, 0, "the file grew while it was being read");
}

/* Digits and commas taken as the bytes of floats would be a silent misreading. */
static bool looks_like_numbers(const struct decoding *decoding)
{
    for (size_t i = 0; i < MIN(decoding->length, 4096); i++) {
        if (!decoding->bytes[i] || !strchr("0123456789+-.,;eE \t\r\n", decoding->bytes[i]))
            return false;
    }
    return decoding->length > 0;
}

static bool raw_decode(struct decoding *decoding)
{
    const struct type *type = decoding->type;
    if (!type_is_text(type) &&
        (str_ends_nocase(decoding->path, ".txt") || looks_like_numbers(decoding)))
        return csv_decode(decoding);
    if (decoding->length % type->size)
        return decoding_fail(decoding, 0,
                             "its %zu bytes do not make whole elements: each %s takes %zu",
                             decoding->length, type->name, type->size);
    if (!decoding_set_shape(decoding, shape_line(decoding->length / type->size)))
        return false;
    if (decoding->into)
        memcpy(decoding->into, decoding->bytes, decoding->length);
    return true;
}

bool data_read(const char *path, const struct type *type, void *into, size_t capacity,
               struct shape *shape, struct findings *findings)
{
    struct decoding decoding = {
        .path = path, .type = type, .into = into, .capacity = capacity, .findings = findings};
    struct file_view view;
    const char *failure = file_view_open(path, &view);
    const struct codec *codec = codec_for(path);
    bool done = false;
    if (failure) {
        findings_refuse(findings, NOWHERE, "cannot read %s: %s", path, failure);
        findings_suggest(findings, file_suggest(&decoding.scratch, path));
    } else {
        decoding.bytes = view.bytes;
        decoding.length = view.length;
        done = codec ? codec->decode(&decoding) : raw_decode(&decoding);
        file_view_close(&view);
    }
    *shape = done ? decoding.shape : (struct shape){0};
    pool_free(&decoding.scratch);
    return done;
}

bool data_write(const char *path, const struct type *type, const struct shape *shape,
                const void *elements, struct findings *findings)
{
    struct encoding encoding = {.type = type, .shape = shape, .elements = elements};
    const struct codec *codec = codec_for(path);
    const char *failure = codec ? codec->encode(&encoding)
                                : file_write(path, elements, shape_count(shape) * type->size);
    if (codec && !failure)
        failure = file_write(path, encoding.out.data, encoding.out.length);
    strbuf_free(&encoding.out);
    return !failure || findings_refuse(findings, NOWHERE, "cannot write %s: %s", path, failure);
}
