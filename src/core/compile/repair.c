#include "core/compile/repair.h"

#define CAST_THEM "cast all its arguments to int, or all to uint"

static const struct {
    const char *id, *error, *macro, *value, *taken_as, *fix;
} known[] = {
    {"build-ambiguous-mul24", "call to 'mul24' is ambiguous", "mul24(a, b)", "((a) * (b))", "a * b",
     CAST_THEM},
    {"build-ambiguous-mad24", "call to 'mad24' is ambiguous", "mad24(a, b, c)", "((a) * (b) + (c))",
     "a * b + c", CAST_THEM},
    {"build-sampler-without-const", "global sampler requires a const", "sampler_t",
     "const sampler_t", "const", "declare it `const sampler_t`"},
};

static const struct guessed_macro *find(const struct guessed_macros *repairs, const char *macro)
{
    for (size_t i = 0; i < repairs->count; i++) {
        if (str_equal(repairs->items[i].name, macro))
            return &repairs->items[i];
    }
    return NULL;
}

bool repairs_find(struct pool *pool, const struct findings *errors, struct guessed_macros *repairs)
{
    size_t before = repairs->count;
    for (size_t e = 0; e < errors->count; e++) {
        const struct finding *error = &errors->items[e];
        for (size_t i = 0; error->quote && i < COUNT_OF(known); i++) {
            if (str_starts(error->quote, known[i].error) && !find(repairs, known[i].macro))
                *POOL_APPEND(pool, repairs->items, repairs->count) =
                    (struct guessed_macro){known[i].macro, known[i].value, error->place.line,
                                           pool_text_or_null(pool, error->place.file)};
        }
    }
    return repairs->count > before;
}

void repairs_report(const struct guessed_macros *repairs, struct findings *findings)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const struct guessed_macro *repair = find(repairs, known[i].macro);
        if (!repair)
            continue;
        findings_add(findings, known[i].id, SEVERITY_WARNING,
                     (struct place){.file = repair->file, .line = repair->line},
                     "the compiler refuses this (%s), so %s was built as %s", known[i].error,
                     known[i].macro, known[i].taken_as);
        findings_suggest(findings, known[i].fix);
        findings_last(findings)->quote = known[i].error;
    }
}
