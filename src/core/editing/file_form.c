#include "core/editing/file_form.h"

#include "base/str.h"
#include "base/text.h"

#include <iconv.h>
#include <string.h>

#define UTF8_MARK "\xef\xbb\xbf"

/* With its line end, if it has one. */
struct line {
    const char *text, *bytes;
    size_t length, byte_count;
};

struct lines {
    struct line *items;
    size_t count;
};

static unsigned unit_at(const struct file_form *form, size_t at)
{
    const unsigned char *bytes = (const unsigned char *)form->bytes + at;
    if (form->unit == 1)
        return bytes[0];
    return str_ends(form->encoding, "LE") ? bytes[0] + 256U * bytes[1] : bytes[1] + 256U * bytes[0];
}

/* Gives where the next line starts, and this one's line end. */
static size_t skip_line(const struct file_form *form, size_t at, const char **line_end)
{
    size_t end = form->length - form->tail;
    for (*line_end = ""; at < end && !**line_end; at += form->unit) {
        unsigned unit = unit_at(form, at);
        bool is_pair =
            unit == '\r' && at + form->unit < end && unit_at(form, at + form->unit) == '\n';
        *line_end = is_pair ? "\r\n" : unit == '\r' ? "\r" : unit == '\n' ? "\n" : "";
        at += is_pair ? form->unit : 0;
    }
    return at;
}

static const char *most_common_line_end(const struct file_form *form)
{
    size_t unix_ends = 0;
    size_t dos_ends = 0;
    size_t mac_ends = 0;
    for (size_t at = form->head; at < form->length - form->tail;) {
        const char *line_end;
        at = skip_line(form, at, &line_end);
        unix_ends += str_equal(line_end, "\n");
        dos_ends += str_equal(line_end, "\r\n");
        mac_ends += str_equal(line_end, "\r");
    }
    return unix_ends >= MAX(dos_ends, mac_ends) ? "\n" : dos_ends >= mac_ends ? "\r\n" : "\r";
}

/* It has bytes beyond ASCII, and none of them is UTF-8. */
static bool is_windows_1252(const char *bytes, size_t length)
{
    bool has_other_bytes = false;
    for (size_t at = 0; at < length; at++) {
        uint32_t character;
        if ((unsigned char)bytes[at] >= 0x80 && utf8_read(bytes + at, &character) > 1)
            return false;
        has_other_bytes |= (unsigned char)bytes[at] >= 0x80;
    }
    return has_other_bytes;
}

bool file_form_read(struct pool *pool, const char *bytes, size_t length, struct file_form *form)
{
    const char *utf16 = text_utf16_name(bytes, length);
    *form = (struct file_form){bytes, length, text_decode_verbatim(pool, bytes, length), utf16,
                               .unit = utf16 ? 2 : 1};
    if (!form->text)
        return false;
    if (str_equal(utf16, "UTF-16")) {
        form->encoding = bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";
        form->head = 2;
    } else if (!utf16) {
        form->encoding = is_windows_1252(bytes, length) ? "Windows-1252" : "UTF-8";
        form->head = str_starts(bytes, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
        form->text += form->head;
    }
    unsigned last = length > form->head ? unit_at(form, length - form->unit) : ' ';
    form->tail = last == 0 || last == 0x1a ? form->unit : 0; /* DOS habits */
    form->line_end = most_common_line_end(form);
    return true;
}

struct file_form file_form_as_utf8(const struct file_form *form)
{
    return (struct file_form){"", 0, "", "UTF-8", form->line_end, 1};
}

/* With a `form`, the text is its own, and the lines get their bytes. */
static struct lines split(struct pool *pool, const char *text, const struct file_form *form)
{
    struct lines lines = {0};
    for (size_t at = form ? form->head : 0; *text;) {
        const char *end = strchrnul(text, '\n');
        const char *line_end;
        size_t next = form ? skip_line(form, at, &line_end) : 0;
        end += *end != '\0';
        *POOL_APPEND(pool, lines.items, lines.count) =
            (struct line){text, form ? form->bytes + at : NULL, (size_t)(end - text), next - at};
        text = end;
        at = next;
    }
    return lines;
}

static bool is_same(const struct line *a, const struct line *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

/* The old line of that text that is nearest to the expected one; or NULL. */
static const struct line *find_near(const struct lines *old, size_t expected,
                                    const struct line *line)
{
    enum { FARTHEST = 200 };
    for (size_t distance = 0; distance < FARTHEST; distance++) {
        if (expected + distance < old->count && is_same(&old->items[expected + distance], line))
            return &old->items[expected + distance];
        if (distance < expected && is_same(&old->items[expected - distance - 1], line))
            return &old->items[expected - distance - 1];
    }
    return NULL;
}

static bool add_new_line(struct strbuf *out, iconv_t converter, const struct line *line,
                         const char *line_end)
{
    bool ends = line->text[line->length - 1] == '\n';
    return text_convert(out, converter, line->text, line->length - ends) == 0 &&
           text_convert(out, converter, line_end, ends ? strlen(line_end) : 0) == 0;
}

size_t file_form_write(const struct file_form *form, const char *text, struct strbuf *out)
{
    struct pool scratch = {0};
    struct lines old = split(&scratch, form->text, form);
    struct lines lines = split(&scratch, text, NULL);
    size_t same_at_end = 0;
    while (same_at_end < MIN(old.count, lines.count) &&
           is_same(&old.items[old.count - 1 - same_at_end],
                   &lines.items[lines.count - 1 - same_at_end]))
        same_at_end++;
    iconv_t converter = iconv_open(form->encoding, "UTF-8");
    size_t refused = 0;
    strbuf_add_bytes(out, form->bytes, form->head);
    for (size_t i = 0, expected = 0; i < lines.count && !refused; i++) {
        const struct line *line = &lines.items[i];
        expected = lines.count - i <= same_at_end ? old.count - (lines.count - i) : expected;
        const struct line *kept = find_near(&old, expected, line);
        struct file_form written = *form;
        written.bytes = strbuf_text(out);
        /* A \r and an empty line's \n behind it would be read as one line end. */
        if (*line->text == '\n' && out->length > form->head &&
            unit_at(&written, out->length - form->unit) == '\r' &&
            (kept ? memchr(kept->bytes, '\r', kept->byte_count) == NULL : *form->line_end == '\n'))
            add_new_line(out, converter, line, "\r");
        else if (kept)
            strbuf_add_bytes(out, kept->bytes, kept->byte_count);
        else if (!add_new_line(out, converter, line, form->line_end))
            refused = i + 1;
        expected = kept ? (size_t)(kept - old.items) + 1 : expected;
    }
    strbuf_add_bytes(out, form->bytes + form->length - form->tail, form->tail);
    iconv_close(converter);
    pool_free(&scratch);
    return refused;
}
