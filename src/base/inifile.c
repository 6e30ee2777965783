#include "base/inifile.h"

#include "base/text.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

static const char escape_letters[] = "ntr\\\"";
static const char escaped_bytes[] = "\n\t\r\\\"";

static bool starts_comment(const char *at, bool hash_colours)
{
    return *at == ';' || (*at == '#' && !(hash_colours && char_continues_name(at[1])));
}

static bool nothing_follows(const char *at)
{
    at = str_skip_blanks(at);
    return *at == '\0' || starts_comment(at, false);
}

/* The byte that \xNN stands for, or 0. */
static char hex_escape(const char *at)
{
    if (!str_starts(at, "\\x") || strspn(at + 2, "0123456789abcdefABCDEF") < 2)
        return 0;
    return (char)strtoul((char[]){at[2], at[3], '\0'}, NULL, 16);
}

/* The end of a value that is one quoted string and nothing more, or NULL. */
static const char *read_quoted(const char *at, struct strbuf *value)
{
    if (*at++ != '"')
        return NULL;
    for (; *at && *at != '"'; at++) {
        if (hex_escape(at)) {
            strbuf_add_char(value, hex_escape(at));
            at += 3;
            continue;
        }
        const char *letter = *at == '\\' && at[1] ? strchr(escape_letters, at[1]) : NULL;
        strbuf_add_bytes(value, letter ? &escaped_bytes[letter - escape_letters] : at, 1);
        at += letter != NULL;
    }
    return *at && nothing_follows(at + 1) ? at + 1 : NULL;
}

static void read_value(struct pool *pool, struct ini_line *line, const char *after_sign,
                       bool hash_colours)
{
    const char *start = str_skip_blanks(after_sign);
    struct strbuf quoted = {0};
    const char *end = read_quoted(start, &quoted);
    line->value = strbuf_finish(&quoted, pool);
    if (!end) {
        for (end = start; *end && !(char_is_blank(end[-1]) && starts_comment(end, hash_colours));)
            end++;
        line->value = str_trim(pool, start, (size_t)(end - start));
        end = start + strlen(line->value);
    }
    line->value_start = (size_t)(start - line->text);
    line->value_end = (size_t)(end - line->text);
}

/* inih judges one line at a time, up to its = sign. Given whole files, it silently misreads
 * long lines, indented keys and a ; inside quotes, and reports no empty section. */
static int take_key(void *key, const char *section, const char *name, const char *value)
{
    (void)section;
    (void)value;
    strbuf_add(key, name ? name : "");
    return 1;
}

/* Returns NULL, or else what is wrong with the line. */
static const char *classify(struct pool *pool, struct ini_line *line, bool hash_colours)
{
    const char *start = str_skip_blanks(line->text);
    if (nothing_follows(start))
        return NULL;
    bool is_section = *start == '[';
    const char *sign = start + strcspn(start, is_section ? "]" : "=:");
    struct strbuf taken = {0};
    const char *head = pool_slice(pool, start, (size_t)(sign - start) + (*sign != '\0'));
    bool understood = ini_parse_string(head, take_key, &taken) == 0;
    const char *key = strbuf_finish(&taken, pool);
    if (!understood && *sign)
        return "this name is too long, or a comment starts inside it";
    if (is_section && !understood)
        return "this section has no closing ]";
    if (is_section && !nothing_follows(sign + 1))
        return "there is text after the section's ]; put each key on its own line";
    if (!is_section && (!understood || !*key))
        return "this line is neither 'key = value' nor a [section]";
    line->kind = is_section ? INI_SECTION : INI_SETTING;
    line->name = is_section ? str_trim(pool, start + 1, (size_t)(sign - start - 1)) : key;
    if (!is_section)
        read_value(pool, line, sign + 1, hash_colours);
    return NULL;
}

struct inifile inifile_parse(struct pool *pool, const char *text, bool hash_colours)
{
    struct strings lines = strings_lines(pool, text);
    struct inifile file = {pool_alloc(pool, lines.count, sizeof *file.lines), lines.count};
    for (size_t i = 0; i < lines.count; i++) {
        file.lines[i].text = lines.items[i];
        const char *failure = classify(pool, &file.lines[i], hash_colours);
        if (failure)
            file.lines[i] = (struct ini_line){INI_MALFORMED, lines.items[i], .value = failure};
    }
    return file;
}

/* Whether the text has no control characters, and reading a file would not change it. */
static bool survives_as_text(struct pool *pool, const char *text)
{
    return str_equal(text_decode(pool, text, strlen(text)), text) &&
           str_equal(text_printable(pool, text), text) && !strchr(text, '\n');
}

const char *inifile_quote(struct pool *pool, const char *value)
{
    struct ini_line plain = {.text = pool_format(pool, "= %s", value)};
    read_value(pool, &plain, plain.text + 1, false);
    if (*value && *value != '"' && str_equal(plain.value, value) && survives_as_text(pool, value))
        return value;
    struct strbuf out = {0};
    strbuf_add_char(&out, '"');
    for (size_t length; *value; value += length) {
        const char *special = strchr(escaped_bytes, *value);
        uint32_t character;
        length = utf8_read(value, &character);
        if (special) {
            strbuf_format(&out, "\\%c", escape_letters[special - escaped_bytes]);
        } else if (survives_as_text(pool, pool_slice(pool, value, length))) {
            strbuf_add_bytes(&out, value, length);
        } else {
            strbuf_format(&out, "\\x%02x", (unsigned char)*value);
            length = 1;
        }
    }
    strbuf_add_char(&out, '"');
    return strbuf_finish(&out, pool);
}

const char *inifile_switch(struct pool *pool, const char *value, bool *is_on)
{
    *is_on = str_among(str_lower(pool, value), "yes on true 1");
    return *is_on || str_among(str_lower(pool, value), "no off false 0")
               ? NULL
               : pool_format(pool, "'%s' is neither yes nor no", value);
}
