#include "core/compile/guess_switch.h"

#include "core/clc/lexer.h"

enum { DEEPEST = 64 };

struct condition {
    struct macro_switch sets;
    bool is_negated;
};

/* Goes through a text line by line, and knows which conditionals are open. */
struct walk {
    struct pool *pool;
    const struct source *source;
    const char *at;
    unsigned line, next_line;
    struct strings words;
    struct {
        struct condition first, current;
    } open[DEEPEST];
    size_t depth;
};

static const char *word(const struct walk *walk, size_t at)
{
    return at < walk->words.count ? walk->words.items[at] : "";
}

static bool is_directive(const struct walk *walk, const char *names)
{
    return str_equal(word(walk, 0), "#") && *word(walk, 1) && str_among(word(walk, 1), names);
}

/* Knows `X`, `defined(X)`, `X == 2` and their negations. Of a longer one it takes the start. */
static struct condition read_condition(const struct walk *walk)
{
    struct condition condition = {.is_negated = is_directive(walk, "ifndef")};
    size_t at = 2;
    for (; at < walk->words.count && str_among(word(walk, at), "defined ( !"); at++)
        condition.is_negated ^= str_equal(word(walk, at), "!");
    const char *name = word(walk, at);
    if (!str_is_name(name) || *name == '_' || str_starts(name, "cl_"))
        return (struct condition){0}; /* only the compiler defines those */
    bool compares = str_equal(word(walk, at + 1), "==") && char_is_digit(*word(walk, at + 2));
    condition.sets = (struct macro_switch){name, compares ? word(walk, at + 2) : "1",
                                           source_place(walk->source, walk->line, 0)};
    return condition;
}

static void follow_conditionals(struct walk *walk)
{
    bool opens = is_directive(walk, "if ifdef ifndef");
    walk->depth += opens;
    walk->depth -= walk->depth && is_directive(walk, "endif");
    if (walk->depth >= DEEPEST || (!opens && !is_directive(walk, "elif else")))
        return;
    walk->open[walk->depth].current = read_condition(walk);
    if (opens)
        walk->open[walk->depth].first = walk->open[walk->depth].current;
}

static bool next_line(struct walk *walk)
{
    if (!*walk->at)
        return false;
    walk->words = (struct strings){0};
    walk->line = walk->next_line;
    for (enum lexeme kind = LEXEME_BLANK; *walk->at && kind != LEXEME_NEWLINE;) {
        size_t length = lexer_next(walk->at, &kind);
        if (kind >= LEXEME_NAME)
            strings_add(walk->pool, &walk->words, pool_slice(walk->pool, walk->at, length));
        for (; length; length--)
            walk->next_line += *walk->at++ == '\n';
    }
    follow_conditionals(walk);
    return walk->depth < DEEPEST;
}

static bool line_defines(const struct walk *walk, const char *name)
{
    return (is_directive(walk, "define") && str_equal(word(walk, 2), name)) ||
           (str_equal(word(walk, 0), "typedef") &&
            str_equal(word(walk, walk->words.count - 2), name));
}

static struct macro_switch keep(struct pool *pool, struct macro_switch found)
{
    found.name = pool_text_or_null(pool, found.name);
    found.value = pool_text_or_null(pool, found.value);
    return found;
}

struct macro_switch switch_that_defines(struct pool *pool, const struct source *source,
                                        const char *name)
{
    struct pool scratch = {0};
    struct walk walk = {.pool = &scratch, .source = source, .at = source->text, .next_line = 1};
    struct macro_switch found = {0};
    while (!found.name && next_line(&walk)) {
        const struct condition *branch = &walk.open[walk.depth].current;
        if (line_defines(&walk, name) && !branch->is_negated)
            found = keep(pool, branch->sets);
    }
    pool_free(&scratch);
    return found;
}

struct macro_switch switch_that_avoids(struct pool *pool, const struct source *source,
                                       struct place error)
{
    struct pool scratch = {0};
    struct walk walk = {.pool = &scratch, .source = source, .at = source->text, .next_line = 1};
    struct macro_switch found = {0};
    while (!found.name && next_line(&walk)) {
        if (!is_directive(&walk, "error"))
            continue;
        struct place place = source_place(source, walk.line, 0);
        if (place.line != error.line || !str_equal(place.file, error.file))
            continue;
        found = keep(pool, walk.open[walk.depth].first.sets);
        if (walk.open[walk.depth].first.is_negated)
            found.value = NULL;
    }
    pool_free(&scratch);
    return found;
}
