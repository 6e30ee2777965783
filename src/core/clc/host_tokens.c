#include "core/clc/host_tokens.h"

#include "base/text.h"
#include "base/units.h"
#include "core/clc/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_DELIMITER = 16, LONGEST_WORD = 60 };

struct reader {
    struct pool *pool;
    struct host_tokens tokens;
    struct name_map macros; /* to a bool: whether it turns its argument into a string */
    size_t outer;
    size_t directive; /* one more than the index of the # that has started one; or 0 */
};

void traced_add(struct traced_text *text, char byte, size_t origin)
{
    strbuf_add_char(&text->bytes, byte);
    strbuf_add_bytes(&text->origins, &(uint32_t){(uint32_t)origin}, sizeof(uint32_t));
}

void traced_append(struct traced_text *text, const struct traced_text *more)
{
    strbuf_add_bytes(&text->bytes, strbuf_text(&more->bytes), more->bytes.length);
    strbuf_add_bytes(&text->origins, strbuf_text(&more->origins), more->origins.length);
}

size_t traced_origin(const struct traced_text *text, size_t at)
{
    uint32_t origin;
    memcpy(&origin, text->origins.data + at * sizeof origin, sizeof origin);
    return origin;
}

void traced_free(struct traced_text *text)
{
    strbuf_free(&text->bytes);
    strbuf_free(&text->origins);
}

static struct label word_of(const char *start, const char *end)
{
    return label_format("%.*s", (int)MIN(end - start, LONGEST_WORD), start);
}

bool host_token_is(const struct host_tokens *tokens, size_t at, enum host_kind kind)
{
    return at < tokens->count && tokens->items[at].kind == kind;
}

bool host_token_is_string(const struct host_tokens *tokens, size_t at)
{
    return at < tokens->count && tokens->items[at].kind >= HOST_STRING;
}

bool host_token_among(const struct host_tokens *tokens, size_t at, const char *words)
{
    return at < tokens->count && tokens->items[at].kind < HOST_END &&
           str_among(word_of(tokens->items[at].start, tokens->items[at].end).text, words);
}

const char *host_token_text(struct pool *pool, const struct host_tokens *tokens, size_t at)
{
    const struct host_token *token = at < tokens->count ? &tokens->items[at] : NULL;
    return token ? pool_slice(pool, token->start, (size_t)(token->end - token->start)) : "";
}

bool host_starts_kernel(const char *at)
{
    if (lexer_is_word(at, "__kernel"))
        return true;
    if (!lexer_is_word(at, "kernel"))
        return false;
    at += strlen("kernel");
    at += strspn(at, " \t\n\\");
    return lexer_is_word(at, "void") || str_starts(at, "__attribute");
}

/* A string without its closing quote ends with its line, or with the text if it may have lines. */
static void read_quoted(struct host_token *token, const char *at, size_t quotes)
{
    token->body = token->body_end = at + quotes;
    const char **end = &token->body_end;
    while (**end && strncmp(*end, at, quotes) != 0 && (quotes > 1 || **end != '\n'))
        *end += **end == '\\' && (*end)[1] ? 2 : 1;
    token->end = *end + (**end == *at ? quotes : 0);
}

static bool read_python_string(struct host_token *token)
{
    const char *at = token->start;
    size_t prefix = str_name_length(at);
    if (prefix > 2 || strspn(at, "rRbBuUfF") < prefix || (at[prefix] != '"' && at[prefix] != '\''))
        return false;
    token->kind = strcspn(at, "rR\"'") < prefix ? HOST_RAW_STRING : HOST_STRING;
    token->is_f_string = strcspn(at, "fF\"'") < prefix;
    at += prefix;
    read_quoted(token, at, at[1] == *at && at[2] == *at ? 3 : 1);
    return true;
}

static bool read_c_string(struct host_token *token)
{
    const char *at = token->start + str_name_length(token->start);
    if (*at != '"')
        return false;
    struct label prefix = word_of(token->start, at);
    size_t delimiter = strcspn(at + 1, "()\\\" \n");
    if (str_among(prefix.text, "R u8R") && at[1 + delimiter] == '(' &&
        delimiter <= LONGEST_DELIMITER) {
        struct label closing = label_format(")%.*s\"", (int)delimiter, at + 1);
        token->kind = HOST_RAW_STRING;
        token->body = token->body_end = at + delimiter + 2;
        while (*token->body_end && !str_starts(token->body_end, closing.text))
            token->body_end++;
        token->end = token->body_end + (*token->body_end ? strlen(closing.text) : 0);
    } else if (at == token->start || str_equal(prefix.text, "u8")) {
        token->kind = HOST_STRING;
        read_quoted(token, at, 1);
    }
    return token->body != NULL;
}

/* A macro that the file does not define comes from a header, and only its name tells. */
static bool stringifies(const struct reader *reader, const char *name)
{
    const bool *known = name_map_get(&reader->macros, name);
    return known ? *known
                 : str_contains_nocase(name, "stringif") || str_contains_nocase(name, "stringiz");
}

static bool read_stringified(const struct reader *reader, struct host_token *token)
{
    const char *name_end = token->start + str_name_length(token->start);
    const char *at = name_end + strspn(name_end, " \t\n");
    if (name_end == token->start || *at != '(' || reader->directive ||
        !stringifies(reader, word_of(token->start, name_end).text))
        return false;
    token->kind = HOST_STRINGIFIED;
    token->body = ++at;
    enum lexeme kind;
    for (size_t depth = 0; *at && (*at != ')' || depth); at += lexer_next(at, &kind))
        depth += (size_t)((*at == '(') - (*at == ')'));
    token->body_end = at;
    token->end = at + (*at != '\0');
    return true;
}

/* `#define S(x) #x`, with or without a "\n" after it, and `#define T(x) S(x)` stringify. */
static void learn_macro(struct reader *reader)
{
    const struct host_tokens *tokens = &reader->tokens;
    size_t at = reader->directive;
    if (!host_token_among(tokens, at, "define") || !host_token_among(tokens, at + 2, "("))
        return;
    const char *name = host_token_text(reader->pool, tokens, at + 1);
    while (at < tokens->count && !host_token_among(tokens, at++, ")"))
        continue;
    at += host_token_among(tokens, at, "(");
    size_t length = tokens->count - MIN(at, tokens->count);
    bool does = host_token_among(tokens, at, "#")
                    ? length == 2 || host_token_among(tokens, at + 2, ") ;") ||
                          str_equal(host_token_text(reader->pool, tokens, at + 2), "\"\\n\"")
                    : length == 4 && stringifies(reader, host_token_text(reader->pool, tokens, at));
    const bool *earlier = name_map_get(&reader->macros, name);
    does &= !earlier || *earlier; /* one file may serve as a string and as OpenCL C */
    name_map_set(reader->pool, &reader->macros, name,
                 pool_copy(reader->pool, &does, 1, sizeof does));
}

static void add_token(struct reader *reader, struct host_token token)
{
    struct host_tokens *tokens = &reader->tokens;
    bool is_sign = token.kind == HOST_SIGN;
    if (is_sign && strchr(")]}", *token.start) && reader->outer)
        reader->outer = tokens->items[reader->outer - 1].outer;
    if (is_sign && *token.start == '#' && !reader->directive)
        reader->directive = tokens->count + 1;
    token.outer = reader->outer;
    token.is_in_directive = reader->directive;
    *POOL_APPEND(reader->pool, tokens->items, tokens->count) = token;
    if (is_sign && strchr("([{", *token.start))
        reader->outer = tokens->count;
}

static void end_line(struct reader *reader, const char *at)
{
    const struct host_tokens *tokens = &reader->tokens;
    if (reader->directive)
        learn_macro(reader);
    if (reader->directive || (tokens->is_python && !reader->outer &&
                              !host_token_is(tokens, tokens->count - 1, HOST_END)))
        add_token(reader, (struct host_token){HOST_END, at, at});
    reader->directive = 0;
}

/* Where the two languages differ from OpenCL C. */
static size_t next_lexeme(const char *at, bool is_python, enum lexeme *kind)
{
    if (is_python && (*at == '#' || *at == '/')) {
        *kind = *at == '#' ? LEXEME_COMMENT : LEXEME_SIGN;
        return *at == '#' ? strcspn(at, "\n") : 1;
    }
    size_t length = lexer_next(at, kind);
    while (!is_python && *kind == LEXEME_NUMBER && at[length] == '\'') /* 1'000 */
        length += 1 + strspn(at + length + 1, "0123456789abcdefABCDEF");
    return length;
}

struct host_tokens host_tokens_read(struct pool *pool, const char *text, bool is_python)
{
    struct reader reader = {pool, {text, is_python}};
    for (const char *at = text; *at;) {
        struct host_token token = {.start = at};
        enum lexeme kind = LEXEME_STRING;
        if (host_starts_kernel(at))
            return (struct host_tokens){text, is_python};
        if (is_python ? !read_python_string(&token)
                      : !read_c_string(&token) && !read_stringified(&reader, &token)) {
            token.end = at + next_lexeme(at, is_python, &kind);
            token.kind = kind == LEXEME_NAME ? HOST_NAME : HOST_SIGN;
        }
        if (kind == LEXEME_NEWLINE)
            end_line(&reader, at);
        else if (kind >= LEXEME_NAME)
            add_token(&reader, token);
        at = token.end;
    }
    return reader.tokens;
}

static const char *read_digits(const char *at, size_t most, int base, uint32_t *value)
{
    size_t length = 0;
    while (length < most && at[length] &&
           strchr(base == 8 ? "01234567" : "0123456789abcdefABCDEF", at[length]))
        length++;
    *value = (uint32_t)strtoul(word_of(at, at + length).text, NULL, base);
    return at + length;
}

/* Appends what the backslash at `at` stands for, and returns what follows. */
static const char *decode_escape(const char *at, bool is_python, struct strbuf *out)
{
    static const char letters[] = "abfnrtv\\'\"";
    static const char meanings[] = "\a\b\f\n\r\t\v\\'\"";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    uint32_t value = 0;
    if (at[1] == '\n')
        return at + 2;
    if (letter) {
        strbuf_add_char(out, meanings[letter - letters]);
        return at + 2;
    }
    const char *end = at + 1;
    if (at[1] >= '0' && at[1] <= '7')
        end = read_digits(at + 1, 3, 8, &value);
    else if (at[1] == 'x')
        end = read_digits(at + 2, is_python ? 2 : 8, 16, &value);
    else if (at[1] == 'u' || at[1] == 'U')
        end = read_digits(at + 2, at[1] == 'u' ? 4 : 8, 16, &value);
    if (end == at + 1) /* of an unknown escape, Python keeps the backslash and C drops it */
        strbuf_add(out, is_python ? "\\" : "");
    else if (value >= 0x80 && (is_python || at[1] == 'u' || at[1] == 'U'))
        utf8_add(out, value > 0x10ffff ? TEXT_REPLACEMENT : value);
    else
        strbuf_add_char(out, (char)value);
    return end;
}

/* The preprocessor makes one blank of comments and line ends. So a real line end is written \n. */
static void decode_stringified(const struct host_token *token, const char *text,
                               struct traced_text *out)
{
    size_t length;
    for (const char *at = token->body; at < token->body_end; at += length) {
        enum lexeme kind;
        length = lexer_next(at, &kind);
        if (str_starts(at, "\\n")) {
            traced_add(out, '\n', (size_t)(at - text));
            length = 2;
        } else if (kind == LEXEME_NEWLINE || kind == LEXEME_COMMENT) {
            traced_add(out, ' ', (size_t)(at - text));
        } else {
            for (size_t i = 0; i < length && !str_starts(at, "\\\n"); i++)
                traced_add(out, at[i], (size_t)(at - text) + i);
        }
    }
    traced_add(out, '\n', (size_t)(token->end - 1 - text));
}

const char *host_token_decode(const struct host_tokens *tokens, size_t at, struct traced_text *out)
{
    const struct host_token *token = &tokens->items[at];
    const char *field = NULL;
    if (token->kind == HOST_STRINGIFIED) {
        decode_stringified(token, tokens->text, out);
        return NULL;
    }
    for (const char *from = token->body, *next; from < token->body_end; from = next) {
        size_t origin = (size_t)(from - tokens->text);
        bool is_brace = token->is_f_string && (*from == '{' || *from == '}');
        next = from + 1 + (is_brace && from[1] == *from);
        if (is_brace && from[1] != *from && !field)
            field = from;
        if (*from != '\\' || token->kind == HOST_RAW_STRING) {
            traced_add(out, *from, origin);
            continue;
        }
        struct strbuf meaning = {0};
        next = decode_escape(from, tokens->is_python, &meaning);
        for (size_t i = 0; i < meaning.length; i++) {
            if (meaning.data[i] && meaning.data[i] != '\r') /* a "\0" at the end is a habit */
                traced_add(out, meaning.data[i], origin);
        }
        strbuf_free(&meaning);
    }
    return field;
}
