#include "core/compile/buildlog.h"

#include "core/clc/usage.h"
#include "core/compile/foreign.h"
#include "core/compile/guess_switch.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MACROS = 200, MOST_ERRORS_TRACED = 10, FEWEST_USES = 3 };

static const char *unknown_name(struct pool *pool, const char *quote)
{
    static const char *const openings[] = {"use of undeclared identifier '", "unknown type name '"};
    for (size_t i = 0; quote && i < COUNT_OF(openings); i++) {
        if (str_starts(quote, openings[i])) {
            const char *name = quote + strlen(openings[i]);
            return pool_slice(pool, name, str_name_length(name));
        }
    }
    return NULL;
}

static bool is_upper_case(const char *name)
{
    return !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") &&
           strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

struct uses {
    size_t count;
    bool as_type, as_variable, as_function;
};

static bool is_type_at(const struct tokens *tokens, size_t at)
{
    bool follows_qualifier = lexer_is_keyword(tokens_text(tokens, at - 1)) &&
                             !tokens_among(tokens, at - 1, "return case else");
    bool casts = tokens_is(tokens, at - 1, "(") && tokens_is(tokens, at + 1, ")") &&
                 (at < 2 || tokens->items[at - 2].kind == LEXEME_SIGN) &&
                 tokens->items[at + 2].kind != LEXEME_SIGN;
    return tokens_is_name(tokens, at + 1) || follows_qualifier || casts;
}

static struct uses uses_of(const struct tokens *tokens, const char *name)
{
    struct uses uses = {0};
    for (size_t at = 0; at + 1 < tokens->count; at++) {
        if (!tokens_is(tokens, at, name))
            continue;
        uses.count++;
        uses.as_type |= at && at + 2 < tokens->count && is_type_at(tokens, at);
        uses.as_variable |= tokens_among(tokens, at + 1, "= += -= *= /= ++ -- [ . ->");
        uses.as_function |= tokens_is_call(tokens, at);
    }
    return uses;
}

/* The names that the source declares: each follows a type, or is a macro or an enumerator. */
static struct strings declared_names(struct pool *pool, const struct outline *outline,
                                     const struct name_map *guessed)
{
    struct strings names = lexer_builtins(pool);
    const struct tokens *tokens = &outline->code.tokens;
    for (size_t i = 0; i < outline->code.macro_count; i++) {
        if (!name_map_get(guessed, outline->code.macros[i].name))
            strings_add(pool, &names, outline->code.macros[i].name);
    }
    for (size_t i = 0; i < outline->typedefs.count; i++)
        strings_add(pool, &names, outline->typedefs.items[i].name);
    for (size_t at = 1, enum_end = 0; at < tokens->count; at++) {
        const char *before = tokens->items[at - 1].text;
        if (at >= enum_end && str_equal(before, "enum"))
            enum_end = tokens_find(tokens, at, tokens->count, ";");
        if (tokens->items[at].kind == LEXEME_NAME &&
            (lexer_is_type(before) || tokens_is(tokens, at + 1, "=") || at < enum_end))
            strings_add(pool, &names, tokens->items[at].text);
    }
    for (size_t f = 0; f < outline->function_count; f++) {
        for (size_t i = 0; i < outline->functions[f].parameters.count; i++)
            strings_add(pool, &names, outline->functions[f].parameters.items[i].name);
    }
    return names;
}

/* TILE_X beside TILE_Y, or SIZE2 beside SIZE1, is one of a series and no typo. */
static bool is_same_series(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    return a[at] && b[at] && str_equal(a + at + 1, b + at + 1) &&
           ((char_is_digit(a[at]) && char_is_digit(b[at])) ||
            (at && a[at - 1] == '_' && (!a[at + 1] || a[at + 1] == '_')));
}

static bool is_typo(const struct outline *outline, const struct strings *declared, const char *name)
{
    size_t length = strlen(name);
    size_t allowed = length < 4 ? 0 : 1U + (length >= 12);
    if (!is_upper_case(name) && length >= 8)
        allowed = 3; /* it is far more often a variable than a macro */
    for (size_t i = 0; i < declared->count; i++) {
        const char *known = declared->items[i];
        if ((is_upper_case(known) || !is_upper_case(name)) &&
            str_distance(name, known) <= allowed && !is_same_series(name, known))
            return true;
    }
    /* `for (n = 0; n < N; n++)` is common, so only an argument in other letters counts. */
    for (size_t f = 0; f < outline->function_count; f++) {
        for (size_t p = 0; p < outline->functions[f].parameters.count; p++) {
            if (str_equal_nocase(outline->functions[f].parameters.items[p].name, name))
                return true;
        }
    }
    return str_starts(name, "CLK_");
}

/* Whether a variable that is declared with this type is used as in `v.x` or `v[i].x`. */
static bool has_lanes(struct pool *pool, const struct tokens *tokens, const char *type)
{
    struct name_map variables = {0};
    bool found = false;
    for (size_t at = 0; !found && at + 2 < tokens->count; at++) {
        size_t next = at + 1;
        if (tokens_is(tokens, at, type)) {
            while (next + 1 < tokens->count &&
                   (tokens_is(tokens, next, "*") || lexer_is_keyword(tokens->items[next].text)))
                next++;
            if (tokens->items[next].kind == LEXEME_NAME)
                name_map_add(pool, &variables, tokens->items[next].text, type);
        } else if (name_map_get(&variables, tokens->items[at].text)) {
            next = tokens_is(tokens, next, "[") ? tokens_closing(tokens, next) + 1 : next;
            found = tokens_is(tokens, next, ".") &&
                    tokens_among(tokens, next + 1, "x y z w xy xyz s0 s1 s2 s3");
        }
    }
    return found;
}

static const char *guess_type(struct pool *pool, const struct tokens *tokens, const char *name)
{
    const char *lower = str_lower(pool, name);
    const char *width = lower + strcspn(lower, "0123456789");
    const char *scalar = "float";
    if (str_among(lower, "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t")) {
        static const char *const by_width[] = {"char", "short", "int", "long"};
        int bytes = (int)strtol(width, NULL, 10) / 8;
        return pool_format(pool, "%s%s", *lower == 'u' ? "u" : "",
                           by_width[__builtin_ctz((unsigned)bytes)]);
    }
    if (str_starts(lower, "uint") || str_starts(lower, "ulong"))
        scalar = "uint";
    else if (str_starts(lower, "int") || strstr(lower, "_int") || strstr(lower, "index") ||
             strstr(lower, "idx") || strstr(lower, "size"))
        scalar = "int";
    if (!str_among(width, "2 3 4 8 16"))
        width = has_lanes(pool, tokens, name) ? "4" : "";
    return pool_format(pool, "%s%s", scalar, width);
}

/* `block_size` or `blockSize`, used often and never given a value. */
static bool is_lower_case_constant(const char *name, struct uses uses)
{
    enum role role = role_of_name(name);
    return uses.count >= FEWEST_USES && strpbrk(name + 1, "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") &&
           (role == ROLE_SIZE || role == ROLE_BLOCK);
}

static const char *guess_macro(struct pool *pool, const struct outline *outline, const char *name)
{
    struct uses uses = uses_of(&outline->code.tokens, name);
    if (uses.as_type) {
        bool customary = str_among(
            str_lower(pool, name),
            "real real2 real4 real_t real_type dtype scalar scalar_t data_t datatype value_type "
            "float_t fptype fp_t numtyp type_t int8_t uint8_t int16_t uint16_t int32_t uint32_t "
            "int64_t uint64_t");
        return is_upper_case(name) || customary ? guess_type(pool, &outline->code.tokens, name)
                                                : NULL;
    }
    if (uses.as_variable || uses.as_function ||
        !(is_upper_case(name) || is_lower_case_constant(name, uses)))
        return NULL;
    if (str_among(name, "PI PI_F M_PI"))
        return "3.14159265f";
    if (str_among(name, "EPS EPSILON"))
        return "1e-6f";
    static const char *const by_role[] = {
        [ROLE_UNKNOWN] = "16",   [ROLE_SIZE] = "16",  [ROLE_OFFSET] = "0", [ROLE_STEP] = "1",
        [ROLE_ITERATIONS] = "2", [ROLE_RADIUS] = "3", [ROLE_BLOCK] = "16"};
    return by_role[role_of_name(name)];
}

static void add_macro(struct pool *pool, struct guessed_macros *macros, const char *name,
                      const char *value, struct place place)
{
    *POOL_APPEND(pool, macros->items, macros->count) =
        (struct guessed_macro){pool_text(pool, name), pool_text(pool, value), place.line,
                               pool_text_or_null(pool, place.file)};
}

/* One switch at a time, since it may remove many of the errors. */
static bool guess_switch(struct pool *pool, const struct build *build,
                         const struct findings *errors, struct guessed_macros *macros)
{
    const struct preprocessed *code = &build->outline->code;
    for (size_t i = 0; i < MIN(errors->count, MOST_ERRORS_TRACED); i++) {
        const struct finding *error = &errors->items[i];
        const char *name = unknown_name(pool, error->quote);
        struct macro_switch found = name ? switch_that_defines(build->source, code, name)
                                         : switch_that_avoids(build->source, code, error->place);
        if (!found.name || preprocess_is_defined(code, found.name))
            continue;
        const char *value =
            found.value ? found.value : guess_macro(pool, build->outline, found.name);
        add_macro(pool, macros, found.name, value ? value : "1", found.place);
        return true;
    }
    return false;
}

bool buildlog_guess_macros(struct pool *pool, const struct build *build,
                           const struct findings *errors, struct guessed_macros *macros)
{
    if (macros->count < MOST_MACROS && guess_switch(pool, build, errors, macros))
        return true;
    struct pool scratch = {0};
    struct name_map seen = {0};
    for (size_t i = 0; i < macros->count; i++)
        name_map_add(&scratch, &seen, macros->items[i].name, macros);
    struct strings declared = declared_names(&scratch, build->outline, &seen);
    size_t before = macros->count;
    for (size_t i = 0; i < errors->count && macros->count < MOST_MACROS; i++) {
        const struct finding *error = &errors->items[i];
        const char *name = unknown_name(&scratch, error->quote);
        if (!name || !name_map_add(&scratch, &seen, name, error))
            continue;
        const char *value = guess_macro(&scratch, build->outline, name);
        if (value && !foreign_is_known(name) && !is_typo(build->outline, &declared, name))
            add_macro(pool, macros, name, value, error->place);
    }
    pool_free(&scratch);
    return macros->count > before;
}
