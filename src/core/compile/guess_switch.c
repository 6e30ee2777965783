#include "core/compile/guess_switch.h"

/* Knows `X`, `defined(X)`, `X == 2` and their negations. Of a longer one it takes the start.
 * A negated one has no value. */
static struct macro_switch switch_of(const struct source *source, const struct branch *branch)
{
    const struct tokens *words = &branch->condition;
    bool is_negated = branch->directive == DIRECTIVE_IFNDEF;
    size_t at = 0;
    for (; tokens_among(words, at, "defined ( !"); at++)
        is_negated ^= tokens_is(words, at, "!");
    const char *name = tokens_text(words, at);
    if (!str_is_name(name) || *name == '_' || str_starts(name, "cl_"))
        return (struct macro_switch){0}; /* only the compiler defines those */
    bool compares = tokens_is(words, at + 1, "==") && char_is_digit(*tokens_text(words, at + 2));
    const char *value = compares ? tokens_text(words, at + 2) : "1";
    return (struct macro_switch){name, is_negated ? NULL : value,
                                 source_place(source, branch->line, 0)};
}

struct macro_switch switch_that_defines(const struct source *source,
                                        const struct preprocessed *code, const char *name)
{
    for (size_t i = 0; i < code->conditional_line_count; i++) {
        const struct conditional_line *line = &code->conditional_lines[i];
        if (str_equal(line->defines, name) && switch_of(source, line->branch).value)
            return switch_of(source, line->branch);
    }
    return (struct macro_switch){0};
}

struct macro_switch switch_that_avoids(const struct source *source, const struct preprocessed *code,
                                       struct place error)
{
    struct macro_switch found = {0};
    for (size_t i = 0; !found.name && i < code->conditional_line_count; i++) {
        const struct conditional_line *line = &code->conditional_lines[i];
        struct place place = source_place(source, line->line, 0);
        if (!line->defines && place.line == error.line && str_equal(place.file, error.file))
            found = switch_of(source, line->branch->first);
    }
    return found;
}
