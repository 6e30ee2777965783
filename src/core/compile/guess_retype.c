/* Other values for the guessed macros that stand for types. Only a build tells which one fits. */
#include "core/compile/buildlog.h"

#include <string.h>

static bool is_about_types(const char *quote)
{
    static const char *const phrases[] = {"vector",
                                          "member reference base type",
                                          "invalid operands",
                                          "not an integer",
                                          "subscripted value",
                                          "incompatible type",
                                          "no matching function",
                                          "is ambiguous",
                                          "different size"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (strstr(quote, phrases[i]))
            return true;
    }
    return false;
}

/* The vector types that the errors name come first, since one of them is often the wanted one. */
static struct strings types_for(struct pool *pool, const char *type, const struct strings *words)
{
    struct strings types = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (lexer_is_type(word) && char_is_digit(word[strlen(word) - 1]))
            strings_add_once(pool, &types, word);
    }
    int scalar = (int)strcspn(type, "0123456789");
    if (strings_has(words, "operands") || strings_has(words, "integer"))
        strings_add_once(pool, &types, pool_format(pool, "int%s", type + scalar));
    static const char *const widths[] = {"4", "2", "8", "16", ""};
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        strings_add_once(pool, &types, pool_format(pool, "%.*s%s", scalar, type, widths[i]));
    strings_add_once(pool, &types, pool_format(pool, "int%s", type + scalar));
    return types;
}

struct guessed_macros buildlog_other_types(struct pool *pool, const struct findings *errors,
                                           const struct guessed_macros *macros)
{
    struct strbuf quotes = {0};
    for (size_t i = 0; i < errors->count; i++) {
        const struct finding *error = &errors->items[i];
        if (error->severity == SEVERITY_ERROR && error->quote && is_about_types(error->quote))
            strbuf_format(&quotes, "%s ", error->quote);
    }
    struct strings words = strings_split(pool, strbuf_finish(&quotes, pool), " '()*");
    struct strings *choices = pool_alloc(pool, macros->count, sizeof *choices);
    size_t longest = 0;
    for (size_t i = 0; words.count && i < macros->count; i++) {
        const struct guessed_macro *macro = &macros->items[i];
        if (lexer_is_type(macro->value))
            choices[i] = types_for(pool, macro->value, &words);
        else if (str_equal(macro->value, "16") && str_contains_nocase(macro->name, "vec"))
            choices[i] = strings_split(pool, "4 2 8", " "); /* as in float##VEC_SIZE */
        longest = MAX(longest, choices[i].count);
    }
    struct guessed_macros others = {0};
    for (size_t rank = 0; rank < longest; rank++) {
        for (size_t i = 0; i < macros->count; i++) {
            if (rank < choices[i].count &&
                !str_equal(choices[i].items[rank], macros->items[i].value))
                *POOL_APPEND(pool, others.items, others.count) =
                    (struct guessed_macro){macros->items[i].name, choices[i].items[rank]};
        }
    }
    return others;
}
