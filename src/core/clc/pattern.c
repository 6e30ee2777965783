#include "core/clc/pattern.h"

#define GAP "..."
enum { MOST_GAPS = 3 }; /* each multiplies the time of a search */

const char *pattern_parse(struct pool *pool, const char *text, struct pattern *out)
{
    *out = (struct pattern){0};
    struct strings *words = POOL_APPEND(pool, out->alternatives, out->count);
    enum lexeme kind;
    for (size_t length; (length = lexer_next(text, &kind)); text += length) {
        const char *word = pool_slice(pool, text, length);
        if (str_equal(word, "|"))
            words = POOL_APPEND(pool, out->alternatives, out->count);
        else if (kind >= LEXEME_NAME)
            strings_add(pool, words, str_equal(word, "…") ? GAP : word);
    }
    for (size_t a = 0; a < out->count; a++) {
        words = &out->alternatives[a];
        size_t gaps = 0;
        for (size_t i = 0; i < words->count; i++)
            gaps += str_equal(words->items[i], GAP);
        if (gaps == words->count)
            return "each alternative needs some code to look for, such as barrier(";
        if (gaps > MOST_GAPS)
            return pool_format(pool, "an alternative may have " GAP " at most %d times", MOST_GAPS);
    }
    return NULL;
}

/* 1 for an opening bracket, -1 for a closing one. */
static int nesting(const char *token)
{
    return str_among(token, "( [ {") - str_among(token, ") ] }");
}

struct search {
    const struct strings *words;
    const struct tokens *code;
    size_t end;
};

static bool matches(const struct search *search, size_t word, size_t at, int open);

static bool matches_after_gap(const struct search *search, size_t word, size_t at, int open)
{
    if (word == search->words->count)
        return true;
    bool next_closes = nesting(search->words->items[word]) < 0;
    for (int depth = 0; at < search->end && depth >= 0; at++) {
        const char *token = search->code->items[at].text;
        if ((!next_closes || depth == 0) && matches(search, word, at, open))
            return true;
        if (open <= 0 && str_among(token, "; { }"))
            return false;
        depth += nesting(token);
    }
    return false;
}

/* `open` counts the brackets that the words before `word` have left open. */
static bool matches(const struct search *search, size_t word, size_t at, int open)
{
    for (; word < search->words->count; word++, at++) {
        const char *wanted = search->words->items[word];
        if (str_equal(wanted, GAP))
            return matches_after_gap(search, word + 1, at, open);
        if (at >= search->end || !tokens_is(search->code, at, wanted))
            return false;
        open += nesting(wanted);
    }
    return true;
}

unsigned pattern_find(const struct pattern *pattern, const struct outline *outline)
{
    const struct tokens *code = &outline->code.tokens;
    for (size_t f = 0; f < outline->function_count; f++) {
        const struct function *function = &outline->functions[f];
        size_t end = MIN(function->body_end, code->count);
        for (size_t at = function->body; at < end; at++) {
            for (size_t a = 0; a < pattern->count; a++) {
                if (matches(&(struct search){&pattern->alternatives[a], code, end}, 0, at, 0))
                    return code->items[at].line;
            }
        }
    }
    return 0;
}
