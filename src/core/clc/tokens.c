#include "core/clc/tokens.h"

#include "base/strbuf.h"
#include "core/value/expr.h"

#include <limits.h>
#include <string.h>

static bool starts_with_sign(const struct token *token, const char *signs)
{
    return token->kind == LEXEME_SIGN && strchr(signs, *token->text);
}

void tokens_add(struct pool *pool, struct tokens *tokens, struct token token)
{
    token.outer = tokens->open;
    token.span = 0;
    if (starts_with_sign(&token, "([{")) {
        token.span = INT_MAX;
        tokens->open = (unsigned)tokens->count + 1;
    } else if (tokens->open && starts_with_sign(&token, ")]}")) {
        struct token *opening = &tokens->items[tokens->open - 1];
        opening->span = (unsigned)tokens->count + 1 - tokens->open;
        tokens->open = opening->outer;
    }
    *POOL_APPEND(pool, tokens->items, tokens->count) = token;
}

void tokens_read(struct pool *pool, struct tokens *tokens, const char *from, const char *to,
                 unsigned line)
{
    while (from < to) {
        enum lexeme kind;
        size_t length = lexer_next(from, &kind);
        if (kind >= LEXEME_NAME)
            tokens_add(pool, tokens, (struct token){kind, pool_slice(pool, from, length), line});
        for (; length; length--)
            line += *from++ == '\n';
    }
}

struct tokens tokens_slice(const struct tokens *tokens, size_t from, size_t to)
{
    return from < to ? (struct tokens){tokens->items + from, to - from} : (struct tokens){0};
}

const char *tokens_text(const struct tokens *tokens, size_t at)
{
    return at < tokens->count ? tokens->items[at].text : "";
}

bool tokens_is(const struct tokens *tokens, size_t at, const char *text)
{
    return at < tokens->count && strcmp(tokens->items[at].text, text) == 0;
}

bool tokens_among(const struct tokens *tokens, size_t at, const char *texts)
{
    return str_among(tokens_text(tokens, at), texts);
}

bool tokens_is_name(const struct tokens *tokens, size_t at)
{
    return at < tokens->count && tokens->items[at].kind == LEXEME_NAME;
}

bool tokens_is_call(const struct tokens *tokens, size_t at)
{
    return tokens_is_name(tokens, at) && tokens_is(tokens, at + 1, "(");
}

size_t tokens_closing(const struct tokens *tokens, size_t at)
{
    return at < tokens->count ? MIN(at + tokens->items[at].span, tokens->count) : tokens->count;
}

size_t tokens_find(const struct tokens *tokens, size_t from, size_t to, const char *signs)
{
    for (to = MIN(to, tokens->count); from < to; from = tokens_closing(tokens, from) + 1) {
        const struct token *token = &tokens->items[from];
        if (starts_with_sign(token, ")]}") ||
            (token->kind == LEXEME_SIGN && str_among(token->text, signs)))
            return from;
    }
    return to;
}

bool tokens_value(const struct tokens *tokens, size_t from, size_t to, struct number *value)
{
    if (tokens_find(tokens, from, to, "[") < to) /* or nested subscripts are read at each level */
        return false;
    struct strbuf text = {0};
    for (; from < to; from++) {
        strbuf_add(&text, tokens->items[from].text);
        strbuf_add_char(&text, ' ');
    }
    struct expr_error error;
    bool known = expr_value(strbuf_text(&text), &(struct expr_scope){0}, value, &error);
    strbuf_free(&text);
    return known;
}

int64_t tokens_bracketed_count(const struct tokens *tokens, size_t at)
{
    struct number value;
    bool is_count = tokens_value(tokens, at + 1, tokens_closing(tokens, at), &value) &&
                    value.kind == NUMBER_INTEGER && value.integer >= 0;
    return is_count ? value.integer : -1;
}
