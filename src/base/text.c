#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <string.h>
#include <utf8proc.h>

/* The length of the valid character that `bytes` starts with, or 0. */
static size_t read_valid(const char *bytes, size_t length, uint32_t *character)
{
    *character = (unsigned char)*bytes;
    if (*character < 0x80) /* nearly all of a large table */
        return 1;
    int32_t value;
    ptrdiff_t used = utf8proc_iterate((const uint8_t *)bytes, (ptrdiff_t)length, &value);
    *character = used > 0 ? (uint32_t)value : TEXT_REPLACEMENT;
    return (size_t)MAX(used, 0);
}

size_t utf8_read(const char *text, uint32_t *character)
{
    size_t length = read_valid(text, 4, character); /* a NUL ends any sequence */
    return MAX(length, 1);
}

void utf8_add(struct strbuf *out, uint32_t character)
{
    uint8_t bytes[4];
    strbuf_add_bytes(out, bytes, (size_t)utf8proc_encode_char((int32_t)character, bytes));
}

const char *text_utf16_name(const char *bytes, size_t length)
{
    if (length < 2 || length % 2)
        return NULL;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)
        return "UTF-16";
    /* Without a mark, UTF-16 shows by the zero half of its ASCII characters. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < length; i++)
        zeros[i % 2] += bytes[i] == 0;
    if (zeros[1] > length / 4 && zeros[0] < zeros[1] / 8 + 1)
        return "UTF-16LE";
    return zeros[0] > length / 4 && zeros[1] < zeros[0] / 8 + 1 ? "UTF-16BE" : NULL;
}

size_t text_convert(struct strbuf *out, iconv_t converter, const char *bytes, size_t length)
{
    for (char *from = (char *)bytes; length;) {
        char chunk[4096];
        char *to = chunk;
        size_t room = sizeof chunk;
        bool is_invalid =
            iconv(converter, &from, &length, &to, &room) == (size_t)-1 && errno != E2BIG;
        strbuf_add_bytes(out, chunk, sizeof chunk - room);
        if (is_invalid)
            break;
    }
    return length;
}

/* Each `unit` of bytes that means nothing in the encoding becomes TEXT_REPLACEMENT. */
static void add_converted(struct strbuf *out, const char *encoding, size_t unit, const char *bytes,
                          size_t length)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    const char *end = bytes + length;
    while ((length = text_convert(out, converter, end - length, length))) {
        utf8_add(out, TEXT_REPLACEMENT);
        length -= unit;
    }
    iconv_close(converter);
}

/* A byte that is no UTF-8 is taken as Windows-1252, the superset of Latin-1 that editors write. */
static void add_mixed(struct strbuf *out, const char *bytes, size_t length)
{
    uint32_t character;
    for (size_t at = 0, used; at < length;) {
        size_t start = at;
        while (at < length && (used = read_valid(bytes + at, length - at, &character)))
            at += used;
        strbuf_add_bytes(out, bytes + start, at - start);
        for (start = at; at < length && !read_valid(bytes + at, length - at, &character);)
            at++;
        if (at > start)
            add_converted(out, "CP1252", 1, bytes + start, at - start);
    }
}

char *text_map(struct pool *pool, const char *text, uint32_t (*map)(uint32_t character))
{
    struct strbuf out = {0};
    const char *unchanged = text;
    for (size_t length; *text; text += length) {
        uint32_t character;
        length = utf8_read(text, &character);
        uint32_t mapped = map ? map(character) : character;
        if (mapped == character && character != TEXT_REPLACEMENT)
            continue;
        strbuf_add_bytes(&out, unchanged, (size_t)(text - unchanged));
        unchanged = text + length;
        if (mapped)
            utf8_add(&out, mapped);
    }
    strbuf_add(&out, unchanged);
    return strbuf_finish(&out, pool);
}

static uint32_t plain(uint32_t character)
{
    if (character == 0xa0 || (character >= 0x2000 && character <= 0x200a) || character == 0x202f ||
        character == 0x3000)
        return ' ';
    return character == 0xfeff || character == 0x200b ? 0 : character;
}

char *text_decode_verbatim(struct pool *pool, const char *bytes, size_t length)
{
    struct strbuf utf8 = {0};
    const char *utf16 = text_utf16_name(bytes, length);
    if (utf16)
        add_converted(&utf8, utf16, 2, bytes, length);
    else
        add_mixed(&utf8, bytes, length);
    size_t kept = 0;
    for (size_t at = 0; at < utf8.length; at++) {
        char byte = utf8.data[at];
        bool ends_file = at + 1 == utf8.length && (byte == 0 || byte == 0x1a); /* DOS habits */
        if (!ends_file && !(byte == '\r' && utf8.data[at + 1] == '\n'))
            utf8.data[kept++] = (char)(byte == '\r' ? '\n' : byte);
    }
    strbuf_splice(&utf8, kept, utf8.length - kept, "", 0);
    char *text = strlen(utf8.data) == kept ? pool_text(pool, utf8.data) : NULL;
    strbuf_free(&utf8);
    return text;
}

char *text_plain(struct pool *pool, const char *text)
{
    return text_map(pool, text, plain);
}

char *text_decode(struct pool *pool, const char *bytes, size_t length)
{
    struct pool scratch = {0};
    const char *verbatim = text_decode_verbatim(&scratch, bytes, length);
    char *text = verbatim ? text_plain(pool, verbatim) : NULL;
    pool_free(&scratch);
    return text;
}

uint32_t text_visible(uint32_t character)
{
    if (character < 0x20)
        return 0x2400 + character; /* the Control Pictures block */
    bool reorders = (character >= 0x202a && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return (character >= 0x7f && character < 0xa0) || reorders ? TEXT_REPLACEMENT : character;
}

static uint32_t printable(uint32_t character)
{
    return character == '\n' || character == '\t' ? character : text_visible(character);
}

char *text_printable(struct pool *pool, const char *text)
{
    return text_map(pool, text, printable);
}

char *text_valid(struct pool *pool, const char *text)
{
    return text_map(pool, text, NULL);
}

size_t text_characters(const char *text)
{
    size_t count = 0;
    for (uint32_t character; *text; count++)
        text += utf8_read(text, &character);
    return count;
}
