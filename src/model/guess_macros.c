#include "model/buildlog.h"

#include "model/usage.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MACROS = 200 };

static const char *unknown_name(struct pool *pool, const char *message)
{
    static const char *const openings[] = {"use of undeclared identifier '", "unknown type name '"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (str_starts(message, openings[i])) {
            const char *name = message + strlen(openings[i]);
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

static bool is_used_as_type(const struct tokens *tokens, const char *name)
{
    for (size_t at = 1; at + 2 < tokens->count; at++) {
        const struct token *next = &tokens->items[at + 1];
        if (!tokens_is(tokens, at, name))
            continue;
        bool follows_qualifier = lexer_is_keyword(tokens->items[at - 1].text) &&
                                 !str_among(tokens->items[at - 1].text, "return case else");
        bool casts = tokens_is(tokens, at - 1, "(") && str_equal(next->text, ")") &&
                     (at < 2 || tokens->items[at - 2].kind == LEXEME_SIGN) &&
                     tokens->items[at + 2].kind != LEXEME_SIGN;
        if (next->kind == LEXEME_NAME || follows_qualifier || casts)
            return true;
    }
    return false;
}

/* The names that the source declares: each follows a type, or is a macro or an enumerator. */
static struct strings declared_names(struct pool *pool, const struct outline *outline,
                                     const struct guessed_macros *guessed)
{
    struct strings names = lexer_builtins(pool);
    const struct tokens *tokens = &outline->code.tokens;
    for (size_t i = 0; i < outline->code.macro_count; i++) {
        bool is_guess = false;
        for (size_t g = 0; g < guessed->count; g++)
            is_guess |= str_equal(guessed->items[g].name, outline->code.macros[i].name);
        if (!is_guess)
            strings_add(pool, &names, outline->code.macros[i].name);
    }
    for (size_t i = 0; i < outline->typedefs.count; i++)
        strings_add(pool, &names, outline->typedefs.items[i].name);
    for (size_t at = 1, enum_end = 0; at < tokens->count; at++) {
        const char *before = tokens->items[at - 1].text;
        if (str_equal(before, "enum"))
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

/* TILE_X beside TILE_Y, or SIZE2 beside SIZE1, is one of a series and no slip. */
static bool is_sibling(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    return a[at] && b[at] && str_equal(a + at + 1, b + at + 1) &&
           ((char_is_digit(a[at]) && char_is_digit(b[at])) ||
            (at && a[at - 1] == '_' && (!a[at + 1] || a[at + 1] == '_')));
}

static bool is_slip(const struct outline *outline, const struct strings *declared, const char *name)
{
    size_t length = strlen(name);
    for (size_t i = 0; i < declared->count; i++) {
        const char *known = declared->items[i];
        size_t allowed = length < 4 ? 0 : 1U + (length >= 12);
        if (str_distance(name, known) > allowed || is_sibling(name, known))
            continue;
        if (is_upper_case(known) || !is_upper_case(name))
            return true;
        /* `for (n = 0; n < N; n++)` is common, so only an argument in other letters counts. */
        for (size_t f = 0; f < outline->function_count; f++) {
            for (size_t p = 0; p < outline->functions[f].parameters.count; p++) {
                if (str_equal_nocase(outline->functions[f].parameters.items[p].name, name))
                    return true;
            }
        }
    }
    return str_starts(name, "CLK_");
}

static const char *guess_type(struct pool *pool, const char *name)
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
    return pool_format(pool, "%s%s", scalar, str_among(width, "2 3 4 8 16") ? width : "");
}

static const char *guess_macro(struct pool *pool, const struct outline *outline, const char *name)
{
    if (is_used_as_type(&outline->code.tokens, name)) {
        bool customary = str_among(
            str_lower(pool, name),
            "real real2 real4 real_t real_type dtype scalar scalar_t data_t datatype value_type "
            "float_t fptype fp_t numtyp type_t int8_t uint8_t int16_t uint16_t int32_t uint32_t "
            "int64_t uint64_t");
        return is_upper_case(name) || customary ? guess_type(pool, name) : NULL;
    }
    if (!is_upper_case(name))
        return NULL;
    static const char *const by_role[] = {
        [ROLE_UNKNOWN] = "16",   [ROLE_SIZE] = "16",  [ROLE_OFFSET] = "0", [ROLE_STEP] = "1",
        [ROLE_ITERATIONS] = "2", [ROLE_RADIUS] = "3", [ROLE_BLOCK] = "16"};
    return by_role[role_of_name(name)];
}

bool buildlog_guess_macros(struct pool *pool, const struct build *build,
                           const struct findings *errors, struct guessed_macros *macros)
{
    struct pool scratch = {0};
    struct strings declared = declared_names(&scratch, build->outline, macros);
    struct strings seen = {0};
    for (size_t i = 0; i < macros->count; i++)
        strings_add(&scratch, &seen, macros->items[i].name);
    size_t before = macros->count;
    for (size_t i = 0; i < errors->count && macros->count < MOST_MACROS; i++) {
        const struct finding *error = &errors->items[i];
        const char *name = unknown_name(&scratch, error->message);
        if (!name || strings_has(&seen, name))
            continue;
        strings_add(&scratch, &seen, name);
        const char *value = guess_macro(&scratch, build->outline, name);
        if (value && !is_slip(build->outline, &declared, name))
            *POOL_APPEND(pool, macros->items, macros->count) = (struct guessed_macro){
                pool_text(pool, name), pool_text(pool, value), error->place.line,
                pool_text_or_null(pool, error->place.file)};
    }
    pool_free(&scratch);
    return macros->count > before;
}
