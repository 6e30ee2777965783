#include "core/clc/preprocess.h"

#include "base/strbuf.h"
#include "core/value/expr.h"

#include <string.h>

enum { NESTING_LIMIT = 64, WORK_LIMIT = 1 << 20 };

struct preprocessor {
    struct pool *pool;
    struct preprocessed out;
    const char *predefined;
    size_t work;    /* tokens made by macros, which can multiply without end */
    unsigned depth; /* of macro expansion */
    size_t open;    /* conditionals */
    size_t skipped; /* the level whose branch is being skipped; 0 if none is */
    bool settled;   /* whether that level has had its branch */
};

bool tokens_is(const struct tokens *tokens, size_t at, const char *text)
{
    return at < tokens->count && strcmp(tokens->items[at].text, text) == 0;
}

size_t tokens_find(const struct tokens *tokens, size_t from, size_t to, const char *signs)
{
    size_t open = 0;
    for (; from < MIN(to, tokens->count); from++) {
        const struct token *token = &tokens->items[from];
        if (token->kind != LEXEME_SIGN)
            continue;
        bool closes = strchr(")]}", *token->text) != NULL;
        if (open == 0 && (closes || str_among(token->text, signs)))
            return from;
        open += strchr("([{", *token->text) != NULL;
        open -= closes;
    }
    return MIN(to, tokens->count);
}

size_t tokens_closing(const struct tokens *tokens, size_t at)
{
    return tokens_find(tokens, at + 1, tokens->count, "");
}

bool tokens_value(const struct tokens *tokens, size_t from, size_t to, struct number *value)
{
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

static void add_token(struct preprocessor *state, struct tokens *tokens, struct token token)
{
    *POOL_APPEND(state->pool, tokens->items, tokens->count) = token;
}

static struct tokens slice(const struct tokens *tokens, size_t from, size_t to)
{
    return from < to ? (struct tokens){tokens->items + from, to - from} : (struct tokens){0};
}

static struct macro *find_macro(const struct preprocessor *state, const char *name)
{
    for (size_t i = 0; i < state->out.macro_count; i++) {
        if (*state->out.macros[i].name == *name && str_equal(state->out.macros[i].name, name))
            return &state->out.macros[i];
    }
    return NULL;
}

static void expand(struct preprocessor *state, const struct tokens *in, struct tokens *out);

/* What a token of a macro's body stands for: an argument, or itself. */
static struct tokens substitute(const struct macro *macro, size_t at,
                                const struct tokens *arguments)
{
    size_t start = 0;
    for (size_t i = 0; i < macro->parameters.count; i++) {
        const char *parameter = macro->parameters.items[i];
        size_t end = tokens_find(arguments, start, arguments->count,
                                 str_equal(parameter, "__VA_ARGS__") ? "" : ",");
        if (tokens_is(&macro->body, at, parameter))
            return slice(arguments, start, end);
        start = end + 1;
    }
    return slice(&macro->body, at, at + 1);
}

static void expand_macro(struct preprocessor *state, struct macro *macro,
                         const struct tokens *arguments, unsigned line, struct tokens *out)
{
    struct tokens replaced = {0};
    state->depth++;
    for (size_t at = 0; at < macro->body.count && state->work < WORK_LIMIT; at++) {
        if (tokens_is(&macro->body, at, "##"))
            continue;
        struct tokens piece = substitute(macro, at, arguments);
        bool joins = at > 0 && tokens_is(&macro->body, at - 1, "##");
        if (piece.items != &macro->body.items[at] && !joins &&
            !tokens_is(&macro->body, at + 1, "##")) {
            struct tokens argument = piece;
            piece = (struct tokens){0};
            expand(state, &argument, &piece);
        }
        for (size_t i = 0; i < piece.count; i++, state->work++) {
            struct token *last = replaced.count ? &replaced.items[replaced.count - 1] : NULL;
            if (i == 0 && joins && last && strlen(last->text) < 256)
                last->text = pool_format(state->pool, "%s%s", last->text, piece.items[i].text);
            else
                add_token(state, &replaced,
                          (struct token){piece.items[i].kind, piece.items[i].text, line});
        }
    }
    macro->expanding = true;
    expand(state, &replaced, out);
    macro->expanding = false;
    state->depth--;
}

static void expand(struct preprocessor *state, const struct tokens *in, struct tokens *out)
{
    for (size_t at = 0; at < in->count; at++) {
        struct token token = in->items[at];
        struct macro *macro = token.kind == LEXEME_NAME ? find_macro(state, token.text) : NULL;
        if (!macro || macro->expanding || state->depth > NESTING_LIMIT ||
            state->work >= WORK_LIMIT || (macro->takes_arguments && !tokens_is(in, at + 1, "("))) {
            add_token(state, out, token);
            continue;
        }
        size_t end = macro->takes_arguments ? tokens_closing(in, at + 1) : at;
        struct tokens arguments = slice(in, at + 2, end);
        expand_macro(state, macro, &arguments, token.line, out);
        at = end;
    }
}

static bool is_defined(const struct preprocessor *state, const char *name)
{
    return find_macro(state, name) || str_among(name, state->predefined);
}

static bool condition_holds(struct preprocessor *state, const struct tokens *line)
{
    struct tokens plain = {0};
    for (size_t at = 1; at < line->count; at++) {
        struct token token = line->items[at];
        size_t bracket = tokens_is(line, at + 1, "(");
        if (str_equal(token.text, "defined") && at + 1 + bracket < line->count) {
            token = (struct token){
                LEXEME_NUMBER, is_defined(state, line->items[at + 1 + bracket].text) ? "1" : "0",
                0};
            at += 1 + 2 * bracket;
        }
        add_token(state, &plain, token);
    }
    struct tokens expanded = {0};
    expand(state, &plain, &expanded);
    for (size_t at = 0; at < expanded.count; at++) {
        struct token *token = &expanded.items[at];
        if (token->kind == LEXEME_NAME)
            token->text = is_defined(state, token->text) ? "1" : "0";
    }
    struct number value;
    return tokens_value(&expanded, 0, expanded.count, &value) && number_to_real(value) != 0;
}

static void define(struct preprocessor *state, const struct tokens *line, bool takes_arguments)
{
    struct macro macro = {.name = line->items[1].text, .takes_arguments = takes_arguments};
    size_t last = takes_arguments ? tokens_closing(line, 2) : 1;
    for (size_t at = 3; at < last; at++) {
        if (!tokens_is(line, at, ","))
            strings_add(state->pool, &macro.parameters,
                        tokens_is(line, at, "...") ? "__VA_ARGS__" : line->items[at].text);
    }
    macro.body = slice(line, last + 1, line->count);
    struct tokens expanded = {0};
    if (!takes_arguments)
        expand(state, &macro.body, &expanded);
    macro.has_value = expanded.count && tokens_value(&expanded, 0, expanded.count, &macro.value);
    *POOL_APPEND(state->pool, state->out.macros, state->out.macro_count) = macro;
}

static void enter_branch(struct preprocessor *state, const struct tokens *line, const char *word)
{
    bool taken = true;
    if (str_among(word, "if elif"))
        taken = condition_holds(state, line);
    else if (!str_equal(word, "else"))
        taken =
            line->count > 1 && is_defined(state, line->items[1].text) == str_equal(word, "ifdef");
    state->skipped = taken ? 0 : state->open;
    state->settled = false;
}

static void obey(struct preprocessor *state, const struct tokens *line, bool bracket_follows_name)
{
    const char *word = line->count ? line->items[0].text : "";
    if (str_among(word, "if ifdef ifndef")) {
        state->open++;
        if (!state->skipped)
            enter_branch(state, line, word);
    } else if (str_among(word, "else elif") && !state->skipped) {
        state->skipped = state->open;
        state->settled = true;
    } else if (str_among(word, "else elif") && state->skipped == state->open && !state->settled) {
        enter_branch(state, line, word);
    } else if (str_equal(word, "endif") && state->open) {
        state->skipped = state->skipped == state->open ? 0 : state->skipped;
        state->open--;
    } else if (str_among(word, "define undef") && !state->skipped && line->count > 1) {
        const struct macro *old = find_macro(state, line->items[1].text);
        if (old)
            ARRAY_REMOVE(state->out.macros, state->out.macro_count,
                         (size_t)(old - state->out.macros));
        if (str_equal(word, "define"))
            define(state, line, bracket_follows_name);
    }
}

static void read_text(struct preprocessor *state, const char *text)
{
    struct tokens run = {0}; /* of code since the last directive, or of the directive itself */
    bool in_directive = false;
    bool at_line_start = true;
    bool bracket_follows_name = false;
    for (unsigned line = 1;;) {
        enum lexeme kind;
        size_t length = lexer_next(text, &kind);
        if (in_directive && (kind == LEXEME_NEWLINE || !length)) {
            obey(state, &run, bracket_follows_name);
            run = (struct tokens){0};
            in_directive = false;
        } else if (!length || (at_line_start && *text == '#')) {
            expand(state, &run, &state->out.tokens);
            run = (struct tokens){0};
            in_directive = true;
        } else if (kind >= LEXEME_NAME && (in_directive || !state->skipped)) {
            if (run.count == 1)
                bracket_follows_name = text[length] == '(';
            add_token(state, &run,
                      (struct token){kind, pool_slice(state->pool, text, length), line});
        }
        if (!length)
            return;
        at_line_start = kind == LEXEME_NEWLINE || (at_line_start && kind < LEXEME_NAME);
        for (; length; length--)
            line += *text++ == '\n';
    }
}

struct preprocessed preprocess(struct pool *pool, const char *text, const char *predefined)
{
    struct preprocessor state = {.pool = pool, .predefined = predefined};
    read_text(&state, "#define __OPENCL_VERSION__ 120\n#define __OPENCL_C_VERSION__ 120\n"
                      "#define CL_VERSION_1_0 100\n#define CL_VERSION_1_1 110\n"
                      "#define CL_VERSION_1_2 120\n#define CL_VERSION_2_0 200\n");
    read_text(&state, text);
    return state.out;
}
