/* Netpbm's grey and colour formats, plain (P2, P3) and binary (P5, P6). */
#include "formats/picture.h"

#include <stdlib.h>
#include <string.h>

static bool read_number(const struct decoding *decoding, size_t *at, size_t *value)
{
    const char *text = (const char *)decoding->bytes;
    for (bool in_comment = false; *at < decoding->length; (*at)++) {
        in_comment = text[*at] == '#' || (in_comment && text[*at] != '\n' && text[*at] != '\r');
        if (!in_comment && !char_is_blank(text[*at]))
            break;
    }
    size_t start = *at;
    for (*value = 0; *at < decoding->length && char_is_digit(text[*at]); (*at)++)
        *value = size_add(size_multiply(*value, 10), (size_t)(text[*at] - '0'));
    return *at > start;
}

static bool read_plain_samples(struct decoding *decoding, size_t at, struct picture *picture)
{
    for (size_t i = 0, sample; i < picture->width * picture->height * picture->channels; i++) {
        if (!read_number(decoding, &at, &sample) || sample > picture->brightest)
            return decoding_fail(decoding, 0, "sample %zu is missing, or not a number from 0 to %u",
                                 i + 1, picture->brightest);
        picture_put(picture, i, (unsigned)sample);
    }
    return true;
}

bool pnm_decode(struct decoding *decoding)
{
    const unsigned char *bytes = decoding->bytes;
    size_t at = decoding->length > 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    int kind = decoding->length > at + 2 && bytes[at] == 'P' ? bytes[at + 1] - '0' : 0;
    if (kind != 2 && kind != 3 && kind != 5 && kind != 6)
        return decoding_fail(decoding, 0,
                             "it is not a PGM or PPM file: those start with P2, P3, P5 or P6");
    struct picture picture = {.channels = kind % 3 == 0 ? 3 : 1};
    size_t brightest;
    at += 2;
    if (!read_number(decoding, &at, &picture.width) ||
        !read_number(decoding, &at, &picture.height) || !read_number(decoding, &at, &brightest) ||
        brightest < 1 || brightest > UINT16_MAX)
        return decoding_fail(
            decoding, 0, "its header needs a width, a height and a largest value from 1 to 65535");
    picture.brightest = (unsigned)brightest;
    if (!picture_accept(decoding, &picture))
        return false;
    size_t size = picture_bytes(&picture);
    if (kind > 3 && decoding->length - at == size + 2 && bytes[at] == '\r' && bytes[at + 1] == '\n')
        at++;
    if (at >= decoding->length || size > decoding->length - at - 1)
        return decoding_fail(decoding, 0, "it is cut short: it has fewer than %zu×%zu pixels",
                             picture.width, picture.height);
    if (!decoding->into)
        return true;
    picture.samples = kind > 3 ? pool_copy(&decoding->scratch, bytes + at + 1, size, 1)
                               : pool_alloc(&decoding->scratch, size, 1);
    return (kind > 3 || read_plain_samples(decoding, at, &picture)) &&
           picture_store(decoding, &picture);
}

static const char *encode(struct encoding *encoding, size_t channels)
{
    struct picture picture;
    const char *failure = picture_render(encoding, channels, &picture);
    if (!failure) {
        strbuf_format(&encoding->out, "P%d\n%zu %zu\n%u\n", channels == 1 ? 5 : 6, picture.width,
                      picture.height, picture.brightest);
        strbuf_add_bytes(&encoding->out, picture.samples, picture_bytes(&picture));
    }
    free(picture.samples);
    return failure;
}

const char *pgm_encode(struct encoding *encoding)
{
    return encode(encoding, 1);
}

const char *ppm_encode(struct encoding *encoding)
{
    return encode(encoding, 3);
}
