/* Netpbm's grey and colour formats, plain (P2, P3) and binary (P5, P6). */
#include "core/datafile/picture.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct cursor {
    const char *text;
    size_t at, length;
    unsigned line;
};

/* Skips blanks and comments, and tells whether anything is left. */
static bool has_more(struct cursor *cursor)
{
    for (bool in_comment = false; cursor->at < cursor->length; cursor->at++) {
        char next = cursor->text[cursor->at];
        in_comment = next == '#' || (in_comment && next != '\n' && next != '\r');
        if (!in_comment && !char_is_blank(next))
            return true;
        cursor->line += next == '\n' && cursor->at + 1 < cursor->length;
    }
    return false;
}

static bool read_number(struct cursor *cursor, size_t *value)
{
    const char *text = cursor->text;
    if (!has_more(cursor) || !char_is_digit(text[cursor->at]))
        return false;
    for (*value = 0; cursor->at < cursor->length && char_is_digit(text[cursor->at]); cursor->at++)
        *value = size_add(size_multiply(*value, 10), (size_t)(text[cursor->at] - '0'));
    return cursor->at == cursor->length || char_is_blank(text[cursor->at]) ||
           text[cursor->at] == '#';
}

static bool refuse_amount(struct decoding *decoding, unsigned line, const struct picture *picture,
                          bool too_few)
{
    return decoding_fail(decoding, too_few ? "input-data-truncated" : "input-data-extra-pixels",
                         line, "%s than the %zu×%zu pixels that its header gives",
                         too_few ? "it is incomplete: it has fewer" : "it has more", picture->width,
                         picture->height);
}

static bool read_plain(struct decoding *decoding, struct cursor *cursor, struct picture *picture)
{
    if (decoding->into)
        picture->samples = pool_alloc(&decoding->scratch, picture_bytes(picture), 1);
    for (size_t i = 0, sample; i < picture->width * picture->height * picture->channels; i++) {
        if (!has_more(cursor))
            return refuse_amount(decoding, cursor->line, picture, true);
        if (!read_number(cursor, &sample) || sample > picture->brightest)
            return decoding_fail(decoding, "input-data-bad-sample", cursor->line,
                                 "sample %zu is not a whole number from 0 to %u", i + 1,
                                 picture->brightest);
        if (decoding->into)
            picture_put(picture, i, (unsigned)sample);
    }
    return !has_more(cursor) || refuse_amount(decoding, cursor->line, picture, false);
}

static bool read_binary(struct decoding *decoding, struct cursor *cursor, struct picture *picture)
{
    size_t size = picture_bytes(picture);
    const char *gap = cursor->text + cursor->at;
    size_t left = cursor->length - cursor->at;
    size_t gap_length = left == size + 2 && gap[0] == '\r' && gap[1] == '\n' ? 2 : 1;
    if (left < size + gap_length)
        return refuse_amount(decoding, 0, picture, true);
    cursor->at += gap_length + size;
    if (has_more(cursor) && cursor->text[cursor->at] != 'P') /* another picture may follow */
        return refuse_amount(decoding, 0, picture, false);
    picture->samples = (unsigned char *)gap + gap_length; /* only read from now on */
    return true;
}

bool pnm_decode(struct decoding *decoding)
{
    struct cursor cursor = {(const char *)decoding->bytes, 0, decoding->length, 1};
    bool is_binary = cursor.length > 2 && cursor.text[0] == 'P' &&
                     (cursor.text[1] == '5' || cursor.text[1] == '6');
    if (!is_binary) {
        cursor.text = text_decode(&decoding->scratch, cursor.text, cursor.length);
        cursor.length = cursor.text ? strlen(cursor.text) : 0;
        if (!has_more(&cursor) || (!str_starts(cursor.text + cursor.at, "P2") &&
                                   !str_starts(cursor.text + cursor.at, "P3")))
            return decoding_fail(decoding, "input-data-wrong-format", 0,
                                 "it is not a PGM or PPM file: those start with P2, P3, P5 or P6");
    }
    struct picture picture = {.channels = strchr("36", cursor.text[cursor.at + 1]) ? 3 : 1};
    size_t brightest;
    cursor.at += 2;
    if (!read_number(&cursor, &picture.width) || !read_number(&cursor, &picture.height) ||
        !read_number(&cursor, &brightest) || brightest < 1 || brightest > UINT16_MAX)
        return decoding_fail(
            decoding, "input-data-bad-header", cursor.line,
            "its header needs a width, a height and a largest value from 1 to 65535");
    picture.brightest = (unsigned)brightest;
    return picture_accept(decoding, &picture) &&
           (is_binary ? read_binary : read_plain)(decoding, &cursor, &picture) &&
           (!decoding->into || picture_store(decoding, &picture));
}

const char *pnm_encode(struct encoding *encoding)
{
    size_t channels = str_equal(encoding->suffix, ".pgm") ? 1 : 3;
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
