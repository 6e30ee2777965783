#include "base/text.h"

#include <stdbool.h>
#include <string.h>

size_t utf8_read(const char *text, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    *character = TEXT_REPLACEMENT;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 1;
    size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 1;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
        return 1;
    *character = value;
    return length;
}

void utf8_add(struct strbuf *out, uint32_t character)
{
    static const uint32_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = 1U + (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    unsigned char bytes[4];
    for (size_t i = length - 1; i > 0; i--, character >>= 6)
        bytes[i] = (unsigned char)(0x80 | (character & 0x3f));
    bytes[0] = (unsigned char)(leads[length] | character);
    strbuf_add_bytes(out, bytes, length);
}

enum encoding { BYTES, UTF16_LITTLE, UTF16_BIG };

static enum encoding detect_encoding(const unsigned char *bytes, size_t length)
{
    if (length < 2 || length % 2)
        return BYTES;
    if (bytes[0] == 0xff && bytes[1] == 0xfe)
        return UTF16_LITTLE;
    if (bytes[0] == 0xfe && bytes[1] == 0xff)
        return UTF16_BIG;
    /* Without a mark, UTF-16 shows by the zero half of its ASCII characters. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (zeros[1] > length / 4 && zeros[0] < zeros[1] / 8 + 1)
        return UTF16_LITTLE;
    return zeros[0] > length / 4 && zeros[1] < zeros[0] / 8 + 1 ? UTF16_BIG : BYTES;
}

static size_t read_utf16(const unsigned char *bytes, size_t left, bool big, uint32_t *character)
{
    uint32_t first = (uint32_t)bytes[!big] << 8 | bytes[big];
    *character = first;
    if (first < 0xd800 || first >= 0xe000)
        return 2;
    uint32_t second = left >= 4 ? (uint32_t)bytes[2 + !big] << 8 | bytes[2 + big] : 0;
    bool paired = first < 0xdc00 && second >= 0xdc00 && second < 0xe000;
    *character = paired ? 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff)) : TEXT_REPLACEMENT;
    return paired ? 4 : 2;
}

/* A byte that is no UTF-8 is taken as Windows-1252, the superset of Latin-1 that editors write. */
static size_t read_bytes(const char *bytes, size_t left, uint32_t *character)
{
    static const uint16_t windows[32] = {
        0x20ac, 0xfffd, 0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0xfffd, 0x017d, 0xfffd, 0xfffd, 0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0xfffd, 0x017e, 0x0178};
    char window[5] = {0};
    memcpy(window, bytes, MIN(left, 4));
    size_t length = utf8_read(window, character);
    unsigned char byte = (unsigned char)window[0];
    if (length == 1 && byte >= 0x80)
        *character = byte < 0xa0 ? windows[byte - 0x80] : byte;
    return length;
}

static bool is_other_space(uint32_t character)
{
    return character == 0xa0 || (character >= 0x2000 && character <= 0x200a) ||
           character == 0x202f || character == 0x3000;
}

char *text_decode(struct pool *pool, const char *bytes, size_t length)
{
    const unsigned char *raw = (const unsigned char *)bytes;
    enum encoding encoding = detect_encoding(raw, length);
    struct strbuf out = {0};
    uint32_t previous = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character;
        at += encoding == BYTES
                  ? read_bytes(bytes + at, length - at, &character)
                  : read_utf16(raw + at, length - at, encoding == UTF16_BIG, &character);
        bool ends_file = at == length && (character == 0 || character == 0x1a); /* DOS habits */
        if (character == 0 && !ends_file) {
            strbuf_free(&out);
            return NULL;
        }
        if (character == '\r')
            strbuf_add_char(&out, '\n');
        else if (is_other_space(character))
            strbuf_add_char(&out, ' ');
        else if (!ends_file && character != 0xfeff && character != 0x200b &&
                 !(character == '\n' && previous == '\r'))
            utf8_add(&out, character);
        previous = character;
    }
    return strbuf_finish(&out, pool);
}

uint32_t text_visible(uint32_t character)
{
    if (character < 0x20)
        return 0x2400 + character; /* the Control Pictures block */
    bool reorders = (character >= 0x202a && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return (character >= 0x7f && character < 0xa0) || reorders ? TEXT_REPLACEMENT : character;
}

static char *recode(struct pool *pool, const char *text, bool keep_controls)
{
    struct strbuf out = {0};
    while (*text) {
        uint32_t character;
        text += utf8_read(text, &character);
        bool keep = keep_controls || character == '\n' || character == '\t';
        utf8_add(&out, keep ? character : text_visible(character));
    }
    return strbuf_finish(&out, pool);
}

char *text_printable(struct pool *pool, const char *text)
{
    return recode(pool, text, false);
}

char *text_valid(struct pool *pool, const char *text)
{
    return recode(pool, text, true);
}

size_t text_characters(const char *text)
{
    size_t count = 0;
    for (uint32_t character; *text; count++)
        text += utf8_read(text, &character);
    return count;
}
