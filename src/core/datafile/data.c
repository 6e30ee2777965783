#include "core/datafile/data.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/datafile/data_codec.h"

#include <string.h>

#define UNSUPPORTED_FORMAT                                                                         \
    "this format is not supported; use .npy, .csv, .png, .pgm or .ppm, or .bin for raw bytes"

static const struct codec {
    const char *suffix;
    bool (*decode)(struct decoding *decoding);
    const char *(*encode)(struct encoding *encoding);
} codecs[] = {
    {".csv", csv_decode, csv_encode}, {".tsv", csv_decode, csv_encode},
    {".npy", npy_decode, npy_encode}, {".png", png_decode, png_encode},
    {".pgm", pnm_decode, pnm_encode}, {".ppm", pnm_decode, pnm_encode},
    {".pnm", pnm_decode, pnm_encode},
};

static const struct codec *codec_for(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (str_ends_nocase(path, codecs[i].suffix))
            return &codecs[i];
    }
    return NULL;
}

/* Digits and commas taken as the bytes of floats would be a silent misreading. */
static bool looks_like_numbers(struct decoding *decoding)
{
    size_t length = MIN(decoding->length, 4096);
    const char *start = (const char *)decoding->bytes;
    /* Small 16-bit numbers are also valid UTF-16, so only a mark counts as that. */
    if (length < 2 || (memchr(start, 0, length) && memcmp(start, "\xff\xfe", 2) != 0))
        return false;
    const char *text = text_decode(&decoding->scratch, start, length);
    if (!text || !strpbrk(text, "0123456789"))
        return false;
    if (!text[strspn(text, "0123456789+-.,;eE \t\n")])
        return true;
    const char *line_end = strchr(text, '\n');
    const char *rows = line_end ? line_end + 1 : "";
    return strchr(rows, '\n') && strpbrk(rows, "0123456789") &&
           !rows[strspn(rows, "0123456789+-.,;eE \t\n")];
}

static bool starts_with(const struct decoding *decoding, const char *magic)
{
    return decoding->length >= strlen(magic) && memcmp(decoding->bytes, magic, strlen(magic)) == 0;
}

static bool is_text_of_numbers(const char *path, const struct type *type)
{
    return !type_is_text(type) && str_ends_nocase(path, ".txt");
}

/* Taken as raw bytes, these would pass for data and be nonsense. */
static bool is_unsupported(struct pool *pool, const char *path)
{
    const char *suffix = strrchr(path_name(path), '.');
    return suffix && str_among(str_lower(pool, suffix),
                               ".jpg .jpeg .bmp .gif .tif .tiff .webp .pbm .npz .mat .h5 "
                               ".xls .xlsx .ods .wav");
}

static bool raw_decode(struct decoding *decoding)
{
    const struct type *type = decoding->type;
    if (is_unsupported(&decoding->scratch, decoding->path))
        return decoding_fail(decoding, "input-data-unsupported-format", 0, UNSUPPORTED_FORMAT);
    if (!type_is_text(type) && starts_with(decoding, "\x93NUMPY"))
        return npy_decode(decoding);
    if (!type_is_text(type) && starts_with(decoding, "\x89PNG\r\n"))
        return png_decode(decoding);
    if (is_text_of_numbers(decoding->path, type) ||
        (!type_is_text(type) && looks_like_numbers(decoding)))
        return csv_decode(decoding);
    if (decoding->length % type->size)
        return decoding_fail(decoding, "input-data-partial-element", 0,
                             "its %zu bytes do not make complete elements: each %s takes %zu",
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
        findings_input_error(findings, "input-cannot-read", NOWHERE, "cannot read %s: %s", path,
                             failure);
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
    const struct codec *codec = codec_for(is_text_of_numbers(path, type) ? ".tsv" : path);
    struct encoding encoding = {codec ? codec->suffix : NULL, type, shape, elements};
    const char *failure = UNSUPPORTED_FORMAT;
    if (codec)
        failure = codec->encode(&encoding);
    else if (!is_unsupported(&findings->pool, path))
        failure = file_write(path, elements, shape_count(shape) * type->size);
    if (codec && !failure)
        failure = file_write(path, encoding.out.data, encoding.out.length);
    if (!failure && *encoding.remark.text)
        findings_add(findings, "input-dump-converted", SEVERITY_NOTE, (struct place){.file = path},
                     "%s", encoding.remark.text);
    strbuf_free(&encoding.out);
    return !failure || findings_input_error(findings, "input-cannot-write", NOWHERE,
                                            "cannot write %s: %s", path, failure);
}
