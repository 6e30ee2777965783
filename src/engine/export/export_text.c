#include "engine/export/export_text.h"

#include "base/text.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { WIDTH = 100, LONGEST_STEM = 40, LONGEST_BRIEF = 400 };

/* The last of the least nested blanks after a comma in the first `room` bytes; or 0. */
static size_t find_break(const char *line, size_t room)
{
    size_t found = 0;
    bool in_string = false;
    int depth = 0;
    int found_depth = INT_MAX;
    for (size_t at = 0; at < room && line[at]; at++) {
        if (in_string && line[at] == '\\')
            at++;
        else if (line[at] == '"')
            in_string = !in_string;
        else if (!in_string && strchr("({})", line[at]))
            depth += strchr("({", line[at]) ? 1 : -1;
        else if (!in_string && str_starts(line + at, ", ") && depth <= found_depth) {
            found = at + 1;
            found_depth = depth;
        }
    }
    return found;
}

static void add_broken(struct strbuf *out, const char *line)
{
    size_t margin = strspn(line, " ");
    size_t bracket = strcspn(line, "({");
    size_t hang = line[bracket] && bracket < WIDTH / 2 ? bracket + 1 : margin + 4;
    if (str_ends(line, ",") && !line[bracket]) /* a row of numbers */
        hang = margin;
    size_t indent = 0;
    for (size_t cut; indent + strlen(line) > WIDTH && (cut = find_break(line, WIDTH - indent));) {
        strbuf_format(out, "%*s%.*s\n", (int)indent, "", (int)cut, line);
        line += cut + 1;
        indent = hang;
    }
    strbuf_format(out, "%*s%s\n", (int)indent, "", line);
}

void c_lines(struct strbuf *out, const char *format, ...)
{
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    char *rest = pool_vformat(&scratch, format, arguments);
    va_end(arguments);
    for (const char *line; (line = strsep(&rest, "\n"));)
        add_broken(out, line);
    pool_free(&scratch);
}

void c_define(struct strbuf *out, const char *prefix, const char *stem, const char *value)
{
    strbuf_format(out, strpbrk(value, " -") ? "#define %s_%s (%s)\n" : "#define %s_%s %s\n", prefix,
                  stem, value);
}

/* Separates whatever would open or close a comment, or start a trigraph. */
static const char *defused(struct pool *pool, const char *text)
{
    struct strbuf out = {0};
    for (text = text_printable(pool, text); *text; text++) {
        strbuf_add_char(&out, *text);
        if (str_starts(text, "*/") || str_starts(text, "/*") ||
            (str_starts(text, "??") && text[2] && strchr("=/'()!<>-", text[2])))
            strbuf_add_char(&out, ' ');
    }
    return strbuf_finish(&out, pool);
}

void c_comment(struct strbuf *out, int indent, const char *format, ...)
{
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    struct strings lines =
        strings_lines(&scratch, defused(&scratch, pool_vformat(&scratch, format, arguments)));
    va_end(arguments);
    for (size_t i = 0; i < lines.count; i++) {
        struct strings words = strings_split(&scratch, lines.items[i], " \t");
        size_t used = 0;
        strbuf_format(out, "%s%*s%s", i ? "\n" : "", indent, "", i ? " *" : "/*");
        for (size_t w = 0; w < words.count; w++) {
            size_t length = 1 + text_characters(words.items[w]);
            if (used && (size_t)indent + used + length + strlen(" * */") > WIDTH) {
                strbuf_format(out, "\n%*s *", indent, "");
                used = 0;
            }
            strbuf_format(out, " %s", words.items[w]);
            used += length;
        }
    }
    strbuf_add(out, " */\n");
    pool_free(&scratch);
}

const char *c_brief(struct pool *pool, const char *text)
{
    struct strings words = strings_split(pool, text, " \t\r\n");
    const char *line = strings_join(pool, &words, " ");
    if (strlen(line) > LONGEST_BRIEF)
        line = pool_format(pool, "%.*s...", LONGEST_BRIEF, line);
    return text_printable(pool, line);
}

const char *c_string(struct pool *pool, const char *text)
{
    struct strbuf out = {0};
    bool is_printable = str_equal(text, text_printable(pool, text));
    strbuf_add_char(&out, '"');
    for (const char *at = text; *at; at++) {
        unsigned byte = (unsigned char)*at;
        if (byte == '"' || byte == '\\' || (byte == '?' && at > text && at[-1] == '?'))
            strbuf_format(&out, "\\%c", *at);
        else if (byte == '\n' || byte == '\t')
            strbuf_add(&out, byte == '\n' ? "\\n" : "\\t");
        else if (byte < ' ' || (byte > '~' && !is_printable))
            strbuf_format(&out, "\\%03o", byte);
        else
            strbuf_add_char(&out, *at);
    }
    strbuf_add_char(&out, '"');
    return strbuf_finish(&out, pool);
}

const char *c_stem(struct pool *pool, struct strings *taken, const char *name)
{
    char *base = pool_slice(pool, name, strnlen(name, LONGEST_STEM));
    for (char *at = base; *at; at++) {
        if (!char_continues_name(*at))
            *at = '_';
    }
    const char *stem = base;
    for (unsigned number = 2; strings_has(taken, str_lower(pool, stem)); number++)
        stem = pool_format(pool, "%s_%u", base, number);
    strings_add(pool, taken, str_lower(pool, stem));
    return stem;
}

const char *c_upper(struct pool *pool, const char *text)
{
    char *upper = pool_text(pool, text);
    for (char *at = upper; *at; at++) {
        if (*at >= 'a' && *at <= 'z')
            *at = (char)(*at - 'a' + 'A');
    }
    return upper;
}

const char *c_literal(struct pool *pool, enum scalar scalar, const void *from)
{
    struct number value = scalar_load(scalar, from);
    struct label digits = scalar_text(scalar, value);
    if (scalar == SCALAR_HALF) /* C has no such type, so cl_half is its bits */
        return pool_format(pool, "0x%04x /* %s */", (unsigned)scalar_load(SCALAR_USHORT, from).bits,
                           digits.text);
    if (value.kind == NUMBER_LARGE)
        return pool_format(pool, "%su", digits.text);
    if (value.kind == NUMBER_INTEGER)
        return value.integer == INT64_MIN ? "CL_LONG_MIN" : pool_text(pool, digits.text);
    if (!isfinite(value.real))
        return pool_format(pool, "%s%s", signbit(value.real) ? "-" : "",
                           isnan(value.real) ? "NAN" : "INFINITY");
    return pool_format(pool, "%s%s%s", digits.text, strpbrk(digits.text, ".e") ? "" : ".0",
                       scalar == SCALAR_FLOAT ? "f" : "");
}
