#include "core/clc/host_strings.h"

#include "base/units.h"
#include "core/clc/lexer.h"

#include <string.h>

#define FORMATTERS                                                                                 \
    "sprintf snprintf asprintf sprintf_s _snprintf av_asprintf g_strdup_printf format Template "   \
    "from_string"
#define JOINERS "strcat strncat append push_back"

struct change {
    enum string_state state;
    const char *by;
    const char *at;
};

struct finder {
    struct pool scratch;
    struct host_tokens tokens;
    struct host_strings found;
    struct name_map changes;    /* from a variable to the gravest struct change of it */
    struct name_map separators; /* from a list to the token of the string that joins it */
};

static const char *find_kernel(const char *text)
{
    for (const char *at = text; (at = strstr(at, "kernel")); at++) {
        bool has_dashes = at - text >= 2 && at[-1] == '_' && at[-2] == '_';
        if (has_dashes ? host_starts_kernel(at - 2)
                       : (at == text || !char_continues_name(at[-1])) && host_starts_kernel(at))
            return at;
    }
    return NULL;
}

/* A message may speak of `__kernel void`, but it has no body. */
static bool has_kernel_with_body(const char *text)
{
    const char *at = find_kernel(text);
    at = at ? strchr(at, '(') : NULL;
    return at && strchr(at, '{');
}

static bool is_whole_kernel(const char *text)
{
    long depth = 0;
    enum lexeme kind;
    for (const char *at = text; *at && depth >= 0; at += lexer_next(at, &kind))
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
    return !depth && has_kernel_with_body(text);
}

/* A template may be filled in far from where it is written. It shows by a ${name}, or by a %s where
 * a remainder cannot stand. NULL if there is none. */
static const char *find_placeholder(const char *text)
{
    bool follows_operand = false;
    bool follows_define = false;
    enum lexeme kind;
    for (size_t length; (length = lexer_next(text, &kind)); text += length) {
        if (str_starts(text, "${") ||
            (!follows_operand && (str_starts(text, "% if ") || str_starts(text, "% for "))) ||
            (*text == '%' && !follows_operand && (char_continues_name(text[1]) || text[1] == '(')))
            return text;
        if (kind == LEXEME_NAME) {
            struct label name = label_format("%.*s", (int)length, text);
            follows_operand =
                !follows_define && !lexer_is_keyword(name.text) && !lexer_is_type(name.text);
            follows_define = str_equal(name.text, "define");
        } else if (kind > LEXEME_NAME) {
            follows_operand = kind != LEXEME_SIGN || strchr(")]", *text) || length == 2;
        }
    }
    return NULL;
}

/* What happens to the value of the tokens [from, to). */
static struct change change_around(struct finder *finder, size_t from, size_t to)
{
    const struct host_tokens *tokens = &finder->tokens;
    while (host_token_among(tokens, from - 1, "(") && host_token_among(tokens, to, ")") &&
           (!host_token_is(tokens, from - 2, HOST_NAME) ||
            host_token_among(tokens, from - 2, "dedent string return"))) {
        from--;
        to++;
    }
    const char *before = tokens->items[from - (from > 0)].start;
    const char *after = tokens->items[MIN(to, tokens->count - 1)].start;
    size_t call = tokens->items[from].outer - 2; /* the name before its bracket */
    bool has_method = host_token_among(tokens, to, ".");
    if (host_token_among(tokens, to, "% %="))
        return (struct change){STRING_HAS_GAPS, "%", after};
    if (has_method && host_token_among(tokens, to + 1, "format format_map arg"))
        return (struct change){STRING_HAS_GAPS, "format", after};
    if (has_method && host_token_among(tokens, to + 1, "replace append insert"))
        return (struct change){STRING_EXTENDED,
                               host_token_text(&finder->found.pool, tokens, to + 1), after};
    if (host_token_among(tokens, call, FORMATTERS " " JOINERS))
        return (struct change){
            host_token_among(tokens, call, JOINERS) ? STRING_EXTENDED : STRING_HAS_GAPS,
            host_token_text(&finder->found.pool, tokens, call), tokens->items[call].start};
    if (host_token_among(tokens, to, "+ +=") || host_token_among(tokens, from - 1, "+ +="))
        return (struct change){STRING_EXTENDED, "+",
                               host_token_among(tokens, to, "+ +=") ? after : before};
    return (struct change){STRING_FIXED};
}

static void learn_variables(struct finder *finder)
{
    const struct host_tokens *tokens = &finder->tokens;
    struct pool *pool = &finder->scratch;
    for (size_t at = 0; at < tokens->count; at++) {
        if (!host_token_is(tokens, at, HOST_NAME))
            continue;
        const char *name = host_token_text(pool, tokens, at);
        if (str_starts(name, "clCreateProgramWith") || str_among(name, "clBuildProgram pyopencl") ||
            (str_equal(name, "Program") && host_token_among(tokens, at - 3, "cl")))
            finder->found.build_call = tokens->items[at].start;
        if (host_token_among(tokens, at - 2, "join") && host_token_is_string(tokens, at - 4))
            name_map_set(pool, &finder->separators, name, &tokens->items[at - 4]);
        struct change change = change_around(finder, at, at + 1);
        const struct change *earlier = name_map_get(&finder->changes, name);
        if (change.state > (earlier ? earlier->state : STRING_FIXED))
            name_map_set(pool, &finder->changes, name, pool_copy(pool, &change, 1, sizeof change));
    }
}

/* The variable in `name = …`, `name[] = {…`, `name = dedent(…` and `#define name …`. */
static const char *assigned_name(struct finder *finder, size_t at)
{
    const struct host_tokens *tokens = &finder->tokens;
    if (host_token_among(tokens, at - 2, "define"))
        return host_token_text(&finder->found.pool, tokens, at - 1);
    while (host_token_among(tokens, at - 1, "( [ { . : dedent textwrap std string"))
        at--;
    at -= host_token_among(tokens, at - 1, "=") ? 2 : 1;
    if (host_token_among(tokens, at, "]")) {
        for (size_t most = 8; most && !host_token_among(tokens, at--, "["); most--)
            continue;
    }
    return host_token_is(tokens, at, HOST_NAME) ? host_token_text(&finder->found.pool, tokens, at)
                                                : NULL;
}

static void apply_change(const struct finder *finder, struct host_string *string,
                         struct change change)
{
    if (change.state <= string->state)
        return;
    string->state = change.state;
    string->changed_by = change.by;
    string->changed_at = (size_t)(change.at - finder->tokens.text);
}

/* Past the macros and directives that stand between two literals of C; or else `at`. */
static size_t skip_preprocessing(const struct host_tokens *tokens, size_t at)
{
    size_t end = at;
    bool is_in_macro = tokens->items[at - 1].is_in_directive;
    while (
        !tokens->is_python && end < tokens->count &&
        ((is_in_macro ? host_token_among(tokens, end, "#") : tokens->items[end].is_in_directive) ||
         host_token_is(tokens, end, HOST_NAME))) {
        end++;
        if (host_token_among(tokens, end, "(") && host_token_among(tokens, end + 2, ")"))
            end += 3;
    }
    return host_token_is_string(tokens, end) ? end : at;
}

/* Reads adjacent literals, and those that only a + joins. Returns the token after them. */
static size_t read_literals(struct finder *finder, size_t at, struct host_string *string)
{
    const struct host_tokens *tokens = &finder->tokens;
    string->start = (size_t)(tokens->items[at].start - tokens->text);
    while (host_token_is_string(tokens, at)) {
        const char *field = host_token_decode(tokens, at, &string->text);
        if (field)
            apply_change(finder, string, (struct change){STRING_HAS_GAPS, "an f-string", field});
        string->end = (size_t)(tokens->items[at++].end - tokens->text);
        size_t next = skip_preprocessing(tokens, at);
        if (next > at)
            apply_change(finder, string,
                         (struct change){STRING_HAS_GAPS, "the host's preprocessor",
                                         tokens->items[at].start});
        at = next + (host_token_among(tokens, next, "+") && host_token_is_string(tokens, next + 1));
    }
    return at;
}

static bool opens_list(const struct host_tokens *tokens, size_t at)
{
    if (!tokens->is_python)
        return host_token_among(tokens, at, "{");
    return host_token_among(tokens, at, "[") ||
           (host_token_among(tokens, at, "(") && !host_token_is(tokens, at - 1, HOST_NAME));
}

/* Not so a table of names and kernels, or of whole programs. */
static bool are_lines(const struct host_string *items, size_t count)
{
    size_t whole = 0;
    bool has_label = false;
    for (size_t i = 0; i < count; i++) {
        const char *text = strbuf_text(&items[i].text.bytes);
        whole += is_whole_kernel(text);
        has_label |= *text && !strpbrk(text, " \n{}();");
    }
    return !whole || (whole < count && !has_label);
}

/* Makes one string of the last `count`, whose list opens at `bracket`. */
static void join_lines(struct finder *finder, size_t count, size_t bracket)
{
    const struct host_tokens *tokens = &finder->tokens;
    struct host_string *lines = &finder->found.items[finder->found.count - count];
    const char *name = assigned_name(finder, bracket + 1);
    const struct host_token *joiner = name ? name_map_get(&finder->separators, name) : NULL;
    if (host_token_among(tokens, bracket - 2, "join") && host_token_is_string(tokens, bracket - 4))
        joiner = &tokens->items[bracket - 4];
    struct traced_text separator = {0};
    if (joiner)
        host_token_decode(tokens, (size_t)(joiner - tokens->items), &separator);
    else if (tokens->is_python)
        traced_add(&separator, '\n', 0);
    for (size_t i = 1; i < count; i++) {
        for (size_t c = 0; c < MIN(separator.bytes.length, 8); c++)
            traced_add(&lines->text, separator.bytes.data[c], lines->end - 1);
        traced_append(&lines->text, &lines[i].text);
        traced_free(&lines[i].text);
        lines->end = lines[i].end;
        apply_change(finder, lines,
                     (struct change){lines[i].state, lines[i].changed_by,
                                     tokens->text + lines[i].changed_at});
    }
    traced_free(&separator);
    finder->found.count -= count - 1;
}

static void judge(struct finder *finder, struct host_string *string, size_t from, size_t to)
{
    const struct host_tokens *tokens = &finder->tokens;
    const char *text = strbuf_text(&string->text.bytes);
    struct change change = change_around(finder, from, to);
    const struct change *later = string->name ? name_map_get(&finder->changes, string->name) : NULL;
    if (later && later->state > change.state)
        change = *later;
    if (!change.state &&
        (host_token_among(tokens, from - 1, "<<") || host_token_among(tokens, to, "<<")))
        change = (struct change){STRING_EXTENDED, "<<", tokens->items[from].start};
    /* sprintf(all, "%s%s", header, kernel) fills nothing into the kernel. */
    if (change.state == STRING_HAS_GAPS && strstr(change.by, "printf") && !strchr(text, '%'))
        change.state = STRING_EXTENDED;
    const char *kernel = find_kernel(text);
    if (!change.state && kernel && opens_list(tokens, tokens->items[from].outer - 1) &&
        host_token_among(tokens, to, ",") && host_token_is(tokens, to + 1, HOST_NAME) &&
        !host_token_among(tokens, to + 1, "NULL nullptr") && !is_whole_kernel(text))
        change = (struct change){STRING_HAS_GAPS, "an array that holds variables",
                                 tokens->items[to + 1].start};
    apply_change(finder, string, change);
    const char *placeholder = kernel ? find_placeholder(text) : NULL;
    if (placeholder)
        apply_change(finder, string,
                     (struct change){STRING_HAS_GAPS,
                                     *placeholder == '%' ? "a % field" : "a ${} field",
                                     tokens->text + traced_origin(&string->text,
                                                                  (size_t)(placeholder - text))});
    string->has_kernel =
        has_kernel_with_body(text) || (string->state && kernel && strstr(kernel, "void"));
    if (string->state == STRING_EXTENDED && string->has_kernel && !is_whole_kernel(text))
        string->state = STRING_HAS_GAPS;
    finder->found.has_kernel |= string->has_kernel;
}

/* Python's documentation is a string that is a statement by itself. */
static bool is_documentation(const struct host_tokens *tokens, size_t at)
{
    return tokens->is_python && (!at || host_token_is(tokens, at - 1, HOST_END)) &&
           (at + 1 == tokens->count || host_token_is(tokens, at + 1, HOST_END));
}

/* Reads the string at `from`, or the list that it starts. Returns the token after that. */
static size_t read_strings(struct finder *finder, size_t from)
{
    const struct host_tokens *tokens = &finder->tokens;
    struct host_strings *found = &finder->found;
    size_t first = found->count;
    size_t to = from - 1;
    size_t bracket = tokens->items[from].outer - 1;
    bool is_item = opens_list(tokens, bracket) &&
                   (from == bracket + 1 || host_token_among(tokens, from - 1, ","));
    do {
        struct host_string *string = POOL_APPEND(&found->pool, found->items, found->count);
        *string = (struct host_string){0};
        to = read_literals(finder, to + 1, string);
    } while (is_item && host_token_among(tokens, to, ",") && host_token_is_string(tokens, to + 1));
    size_t count = found->count - first;
    if (count > 1 && are_lines(&found->items[first], count))
        join_lines(finder, count, bracket);
    for (size_t i = first; i < found->count; i++) {
        found->items[i].name = assigned_name(finder, count > 1 ? bracket + 1 : from);
        judge(finder, &found->items[i], from, to);
    }
    return to;
}

static bool is_python(const char *path, const char *text)
{
    const char *word = strstr(text, "python");
    return str_ends_nocase(path, ".py") || str_ends_nocase(path, ".pyw") ||
           (str_starts(text, "#!") && word && word < strchrnul(text, '\n')) ||
           str_starts(text, "import pyopencl") || strstr(text, "\nimport pyopencl");
}

struct host_strings host_strings_find(const char *path, const char *text)
{
    struct finder finder = {0};
    finder.tokens = host_tokens_read(&finder.scratch, text, is_python(path, text));
    const struct host_tokens *tokens = &finder.tokens;
    learn_variables(&finder);
    finder.found.is_only_raw_strings = tokens->count && !tokens->is_python;
    for (size_t at = 0; at < tokens->count; at++)
        finder.found.is_only_raw_strings &= host_token_is(tokens, at, HOST_RAW_STRING);
    for (size_t at = 0; at < tokens->count;) {
        bool is_data = host_token_is_string(tokens, at) && !is_documentation(tokens, at);
        at = is_data ? read_strings(&finder, at) : at + 1;
    }
    pool_free(&finder.scratch);
    return finder.found;
}

void host_strings_free(struct host_strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        traced_free(&strings->items[i].text);
    pool_free(&strings->pool);
    *strings = (struct host_strings){0};
}
