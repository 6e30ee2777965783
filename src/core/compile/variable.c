#include "core/compile/variable.h"

const char *variable_space_of(const char *word)
{
    static const char *const spaces[] = {"__global", "__local", "__constant"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (str_equal(word, spaces[i]) || str_equal(word, spaces[i] + 2))
            return spaces[i];
    }
    return NULL;
}

static bool is_type(const struct outline *outline, const char *name)
{
    return lexer_is_type(name) || !str_equal(outline_base_type(outline, name), name) ||
           outline_record(outline, name);
}

/* For the comma in `float a = 1, b`, where `float` stands; for any other token, that token. */
static size_t shared_type(const struct tokens *tokens, size_t comma)
{
    unsigned outer = tokens_is(tokens, comma, ",") ? tokens->items[comma].outer : 0;
    if (!outer || !tokens_is(tokens, outer - 1, "{") || tokens_among(tokens, outer - 2, "= , {"))
        return comma;
    size_t at = comma;
    while (at > outer && !(tokens_among(tokens, at - 1, "; }") && tokens->items[at].outer == outer))
        at--;
    while (lexer_is_keyword(tokens_text(tokens, at)) && !lexer_is_type(tokens_text(tokens, at)))
        at++;
    return at;
}

struct variable variable_find(const struct outline *outline, const char *name, unsigned line)
{
    const struct tokens *tokens = &outline->code.tokens;
    for (size_t at = tokens->count; at-- > 1;) {
        if (tokens->items[at].line > line || !tokens_is(tokens, at, name))
            continue;
        struct variable found = {.line = tokens->items[at].line};
        size_t before = at - 1;
        for (; tokens_among(tokens, before, "* const volatile restrict __restrict"); before--)
            found.depth += tokens_is(tokens, before, "*");
        before = shared_type(tokens, before);
        if (!is_type(outline, tokens_text(tokens, before)) &&
            !tokens_is(tokens, before - 1, "struct"))
            continue;
        found.type = outline_base_type(outline, tokens_text(tokens, before));
        for (; tokens_is_name(tokens, before) || lexer_is_keyword(tokens_text(tokens, before));
             before--)
            found.space =
                found.space ? found.space : variable_space_of(tokens_text(tokens, before));
        for (at++; tokens_is(tokens, at, "["); at = tokens_closing(tokens, at) + 1)
            found.depth++;
        return found;
    }
    return (struct variable){.type = ""};
}

struct variable variable_of_expression(const struct outline *outline, const struct tokens *tokens,
                                       size_t from, size_t to, unsigned line)
{
    size_t at = from + tokens_among(tokens, from, "& *");
    struct variable found = variable_find(outline, tokens_text(tokens, at), line);
    const char *space = found.space;
    for (at++; at < to && *found.type && !tokens_among(tokens, at, "+ -"); at++) {
        if (tokens_is(tokens, at, "[") && found.depth) {
            found.depth--;
            at = tokens_closing(tokens, at);
        } else if (tokens_among(tokens, at, ". ->") && !lexer_is_type(found.type)) {
            found = variable_find(outline, tokens_text(tokens, ++at), line);
        } else {
            found.type = "";
        }
    }
    found.space = space;
    found.depth += tokens_is(tokens, from, "&");
    found.depth -= tokens_is(tokens, from, "*") && found.depth;
    return found;
}
