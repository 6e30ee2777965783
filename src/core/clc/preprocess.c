#include "core/clc/preprocess.h"

#include <string.h>

enum { NESTING_LIMIT = 64, WORK_LIMIT = 1 << 20, LONGEST_JOINED = 256 };

static const char versions[] = "__OPENCL_VERSION__=120 __OPENCL_C_VERSION__=120 CL_VERSION_1_0=100 "
                               "CL_VERSION_1_1=110 CL_VERSION_1_2=120 CL_VERSION_2_0=200";

struct definition {
    struct macro macro;
    struct definition *next; /* in the text */
    bool takes_arguments, is_expanding, is_predefined;
    struct name_map parameters; /* to the size_t position of each */
    size_t variadic;            /* 1 more than the position of `...`; or 0 */
    struct tokens body;
};

struct macro_argument {
    struct tokens written, expanded;
    bool is_expanded;
};

struct preprocessor {
    struct pool *pool;
    struct preprocessed out;
    struct definition **last;    /* where the next one is linked in */
    const struct branch *branch; /* the innermost that is open; or NULL */
    size_t work;                 /* tokens made by macros */
    unsigned depth;              /* of macro expansion */
    bool is_predefining, is_in_condition;
    struct name_map noted; /* the tested names so far */
};

bool preprocess_is_defined(const struct preprocessed *code, const char *name)
{
    return name_map_get(&code->definitions, name);
}

static void note_tested(struct preprocessor *state, const char *name)
{
    const struct definition *macro = name_map_get(&state->out.definitions, name);
    if ((!macro || macro->is_predefined) && str_name_length(name) &&
        !str_among(name, "defined true false") &&
        name_map_add(state->pool, &state->noted, name, name))
        strings_add(state->pool, &state->out.tested, name);
}

static void expand(struct preprocessor *state, const struct tokens *in, struct tokens *out);

/* What a token of a macro's body stands for: an argument, or itself. */
static struct tokens substitute(struct preprocessor *state, const struct definition *macro,
                                size_t at, struct macro_argument *arguments, size_t count)
{
    const size_t *position = name_map_get(&macro->parameters, macro->body.items[at].text);
    if (!position || *position >= count)
        return tokens_slice(&macro->body, at, position ? at : at + 1);
    struct macro_argument *argument = &arguments[*position];
    if (tokens_is(&macro->body, at - 1, "##") || tokens_is(&macro->body, at + 1, "##"))
        return argument->written;
    if (!argument->is_expanded)
        expand(state, &argument->written, &argument->expanded);
    argument->is_expanded = true;
    return argument->expanded;
}

static void expand_macro(struct preprocessor *state, struct definition *macro,
                         const struct tokens *list, unsigned line, struct tokens *out)
{
    struct pool scratch = {0};
    struct macro_argument *arguments = NULL;
    size_t count = 0;
    for (size_t at = 0, end; at < list->count; at = end + 1) {
        end = tokens_find(list, at, list->count, count + 1 == macro->variadic ? "" : ",");
        POOL_APPEND(&scratch, arguments, count)->written = tokens_slice(list, at, end);
    }
    struct tokens replaced = {0};
    state->depth++;
    for (size_t at = 0; at < macro->body.count && state->work < WORK_LIMIT; at++) {
        struct tokens piece = tokens_is(&macro->body, at, "##")
                                  ? (struct tokens){0}
                                  : substitute(state, macro, at, arguments, count);
        state->work += MAX(piece.count, 1);
        for (size_t i = 0; i < piece.count; i++) {
            struct token *last = replaced.count ? &replaced.items[replaced.count - 1] : NULL;
            if (i == 0 && last && tokens_is(&macro->body, at - 1, "##") &&
                strlen(last->text) < LONGEST_JOINED)
                last->text = pool_format(state->pool, "%s%s", last->text, piece.items[i].text);
            else
                tokens_add(&scratch, &replaced,
                           (struct token){piece.items[i].kind, piece.items[i].text, line});
        }
    }
    macro->is_expanding = true;
    expand(state, &replaced, out);
    macro->is_expanding = false;
    state->depth--;
    pool_free(&scratch);
}

static void expand(struct preprocessor *state, const struct tokens *in, struct tokens *out)
{
    for (size_t at = 0; at < in->count; at++) {
        struct token token = in->items[at];
        struct definition *macro =
            token.kind == LEXEME_NAME ? name_map_get(&state->out.definitions, token.text) : NULL;
        if (state->is_in_condition && token.kind == LEXEME_NAME)
            note_tested(state, token.text);
        if (state->is_in_condition && str_starts(token.text, PREPROCESS_QUERY) &&
            tokens_is_call(in, at) && tokens_is_name(in, at + 2) && tokens_is(in, at + 3, ")"))
            note_tested(state,
                        pool_format(state->pool, "%s(%s)", token.text, in->items[at + 2].text));
        if (!macro || macro->is_expanding || state->depth > NESTING_LIMIT ||
            state->work >= WORK_LIMIT || (macro->takes_arguments && !tokens_is_call(in, at))) {
            tokens_add(state->pool, out, token);
            continue;
        }
        size_t end = macro->takes_arguments ? tokens_closing(in, at + 1) : at;
        struct tokens list = tokens_slice(in, at + 2, end);
        expand_macro(state, macro, &list, token.line, out);
        at = end;
    }
}

static const char *defined_digit(const struct preprocessor *state, const char *name)
{
    return preprocess_is_defined(&state->out, name) ? "1" : "0";
}

static bool condition_holds(struct preprocessor *state, const struct tokens *condition)
{
    struct tokens plain = {0};
    for (size_t at = 0; at < condition->count; at++) {
        struct token token = condition->items[at];
        size_t bracket = tokens_is(condition, at + 1, "(");
        if (str_equal(token.text, "defined") && at + 1 + bracket < condition->count) {
            note_tested(state, condition->items[at + 1 + bracket].text);
            token.kind = LEXEME_NUMBER;
            token.text = defined_digit(state, condition->items[at + 1 + bracket].text);
            at += 1 + 2 * bracket;
        }
        tokens_add(state->pool, &plain, token);
    }
    struct tokens expanded = {0};
    state->is_in_condition = true;
    expand(state, &plain, &expanded);
    state->is_in_condition = false;
    for (size_t at = 0; at < expanded.count; at++) {
        if (tokens_is(&expanded, at, "true"))
            expanded.items[at].text = "1";
        else if (tokens_is_name(&expanded, at))
            expanded.items[at].text = defined_digit(state, expanded.items[at].text);
    }
    struct number value;
    return tokens_value(&expanded, 0, expanded.count, &value) && number_to_real(value) != 0;
}

static bool branch_holds(struct preprocessor *state, const struct branch *branch)
{
    if (branch->directive == DIRECTIVE_IF || branch->directive == DIRECTIVE_ELIF)
        return condition_holds(state, &branch->condition);
    return branch->directive == DIRECTIVE_ELSE ||
           (branch->condition.count &&
            preprocess_is_defined(&state->out, branch->condition.items[0].text) ==
                (branch->directive == DIRECTIVE_IFDEF));
}

static bool is_active(const struct preprocessor *state)
{
    return !state->branch || state->branch->is_taken;
}

/* An include guard, or a default as in `#ifndef TILE` and `#define TILE 16`. */
static bool guards_own_name(const struct code_line *line, const char *name)
{
    struct code_line next = *line;
    bool is_reserved = *name == '_' || str_starts(name, "cl_") || str_starts(name, "CL_") ||
                       str_starts(name, "FP_") || lexer_is_builtin(name);
    return line->directive == DIRECTIVE_IFNDEF && !is_reserved && directive_next_line(&next) &&
           next.directive == DIRECTIVE_DEFINE && lexer_is_word(next.operands, name);
}

/* `previous` is the branch before it in its conditional, or NULL. */
static void enter_branch(struct preprocessor *state, const struct code_line *line,
                         struct tokens condition, const struct branch *previous)
{
    struct branch *branch = pool_alloc(state->pool, 1, sizeof *branch);
    *branch = (struct branch){line->directive, condition, line->number,
                              previous ? previous->first : branch,
                              previous ? previous->outer : state->branch};
    bool is_possible = previous ? !previous->ends_choice : is_active(state);
    if ((line->directive == DIRECTIVE_IFDEF || line->directive == DIRECTIVE_IFNDEF) &&
        condition.count && !guards_own_name(line, condition.items[0].text))
        note_tested(state, condition.items[0].text);
    /* Even an impossible branch has its names noted, so that one question covers them all. */
    branch->is_taken = branch_holds(state, branch) && is_possible;
    branch->ends_choice = branch->is_taken || !is_possible;
    state->branch = branch;
}

/* `words` are the name, the parameters if it takes arguments, and the body. */
static void define(struct preprocessor *state, const struct tokens *words, bool takes_arguments)
{
    struct definition *new = pool_alloc(state->pool, 1, sizeof *new);
    *new = (struct definition){{words->items[0].text},
                               .takes_arguments = takes_arguments,
                               .is_predefined = state->is_predefining};
    size_t last = takes_arguments ? tokens_closing(words, 1) : 0;
    for (size_t at = 2, position = 0; at < last; at++) {
        bool is_variadic = tokens_is(words, at, "...");
        if (tokens_is(words, at, ","))
            continue;
        name_map_add(state->pool, &new->parameters,
                     is_variadic ? "__VA_ARGS__" : words->items[at].text,
                     pool_copy(state->pool, &position, 1, sizeof position));
        position++;
        new->variadic = is_variadic ? position : new->variadic;
    }
    new->body = tokens_slice(words, last + 1, words->count);
    name_map_set(state->pool, &state->out.definitions, new->macro.name, NULL);
    struct tokens expanded = {0};
    if (!takes_arguments)
        expand(state, &new->body, &expanded);
    new->macro.has_value =
        expanded.count &&tokens_value(&expanded, 0, expanded.count, &new->macro.value);
    name_map_set(state->pool, &state->out.definitions, new->macro.name, new);
    *state->last = new;
    state->last = &new->next;
}

static void note_conditional_line(struct preprocessor *state, const struct code_line *line,
                                  const char *defines)
{
    if (state->branch)
        *POOL_APPEND(state->pool, state->out.conditional_lines, state->out.conditional_line_count) =
            (struct conditional_line){defines, line->number, state->branch};
}

static void obey(struct preprocessor *state, const struct code_line *line)
{
    struct tokens words = {0};
    tokens_read(state->pool, &words, line->operands, line->end, line->number);
    if (line->directive <= DIRECTIVE_IFNDEF) {
        enter_branch(state, line, words, NULL);
    } else if (line->directive <= DIRECTIVE_ELSE && state->branch) {
        enter_branch(state, line, words, state->branch);
    } else if (line->directive == DIRECTIVE_ENDIF && state->branch) {
        state->branch = state->branch->outer;
    } else if (line->directive == DIRECTIVE_UNDEF && is_active(state)) {
        name_map_set(state->pool, &state->out.definitions, tokens_text(&words, 0), NULL);
    } else if (line->directive == DIRECTIVE_ERROR) {
        note_conditional_line(state, line, NULL);
    } else if (line->directive == DIRECTIVE_DEFINE && words.count) {
        note_conditional_line(state, line, words.items[0].text);
        if (is_active(state))
            define(state, &words, line->operands[strlen(words.items[0].text)] == '(');
    }
}

static void read_text(struct preprocessor *state, const char *text)
{
    struct tokens code = {0}; /* since the last directive; a macro's arguments may span lines */
    for (struct code_line line = directive_begin(text); directive_next_line(&line);) {
        if (line.directive != DIRECTIVE_NONE) {
            expand(state, &code, &state->out.tokens);
            code = (struct tokens){0};
            obey(state, &line);
            continue;
        }
        if (is_active(state))
            tokens_read(state->pool, &code, line.start, line.end, line.number);
        if (lexer_is_word(line.start, "typedef")) {
            struct tokens words = {0};
            tokens_read(state->pool, &words, line.start, line.end, line.number);
            note_conditional_line(state, &line, tokens_text(&words, words.count - 2));
        }
    }
    expand(state, &code, &state->out.tokens);
}

static void predefine(struct preprocessor *state, const char *macros)
{
    struct strings list = strings_split(state->pool, macros, " ");
    for (size_t i = 0; i < list.count; i++) {
        const char *macro = list.items[i];
        int length = (int)strcspn(macro, "=");
        read_text(state, *macro == '!' ? pool_format(state->pool, "#undef %s", macro + 1)
                                       : pool_format(state->pool, "#define %.*s %s", length, macro,
                                                     macro[length] ? macro + length + 1 : "1"));
    }
}

struct preprocessed preprocess(struct pool *pool, const char *text, const char *predefined)
{
    struct definition *first = NULL;
    struct preprocessor state = {.pool = pool, .last = &first, .is_predefining = true};
    predefine(&state, versions);
    predefine(&state, predefined);
    state.is_predefining = false;
    read_text(&state, text);
    for (const struct definition *each = first; each; each = each->next) {
        if (name_map_get(&state.out.definitions, each->macro.name) == each)
            *POOL_APPEND(pool, state.out.macros, state.out.macro_count) = each->macro;
    }
    return state.out;
}

const char *preprocess_constant(struct pool *pool, const struct preprocessed *code,
                                const char *name)
{
    struct preprocessor state = {.pool = pool, .out = *code};
    struct tokens written = {0};
    struct tokens expanded = {0};
    struct strings words = {0};
    struct number value;
    if (!preprocess_is_defined(code, name))
        return NULL;
    tokens_add(pool, &written, (struct token){LEXEME_NAME, name, 0});
    expand(&state, &written, &expanded);
    if (!expanded.count || !tokens_value(&expanded, 0, expanded.count, &value))
        return NULL;
    for (size_t i = 0; i < expanded.count; i++)
        strings_add(pool, &words, expanded.items[i].text);
    return strings_join(pool, &words, " ");
}
