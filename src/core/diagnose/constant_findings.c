#include "core/diagnose/constant_findings.h"

#include "core/recording/events.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool read_literal(const struct tokens *code, size_t at, struct number *value)
{
    return at < code->count && code->items[at].kind == LEXEME_NUMBER &&
           number_read_literal(code->items[at].text, true, value);
}

static bool is_real_constant(const struct tokens *code, size_t at)
{
    struct number value;
    return read_literal(code, at, &value) ? value.kind == NUMBER_REAL
                                          : str_starts(tokens_text(code, at), "M_");
}

/* Whether the division is the first that happens to its left operand, and is no index. */
static bool stands_alone(const struct tokens *code, size_t left)
{
    for (size_t outer = code->items[left].outer; outer; outer = code->items[outer - 1].outer) {
        if (tokens_is(code, outer - 1, "["))
            return false;
    }
    size_t before = left - 1 - tokens_among(code, left - 1, "- +");
    return !tokens_among(code, before, "* / %") && !tokens_is(code, left - 1, ")") &&
           !(tokens_is(code, before, ")") && lexer_is_type(tokens_text(code, before - 1)));
}

/* The functions that the plan's kernels are, or may call. */
static const bool *find_used_functions(const struct finished_run *run, struct pool *pool)
{
    const struct recording *recording = run->recording;
    bool *is_used = pool_alloc(pool, recording->function_count, sizeof *is_used);
    for (size_t i = 0; i < recording->function_count; i++) {
        for (size_t step = 0; step < run->plan->step_count; step++)
            is_used[i] |= str_equal(recording->functions[i].name,
                                    kernel_shown_name(run->plan->steps[step].kernel));
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < recording->site_count; i++) {
            const struct site *site = &recording->sites[i];
            if (site->kind == EVENT_CALL && is_used[site->function] && !is_used[site->callee])
                has_grown = is_used[site->callee] = true;
        }
    }
    return is_used;
}

static bool meets_real(const struct finished_run *run, const bool *is_used, size_t sign,
                       double quotient)
{
    const struct tokens *code = &run->outline->code.tokens;
    bool is_bracketed = tokens_is(code, sign - 2, "(") && tokens_is(code, sign + 2, ")");
    size_t before = sign - 2 - is_bracketed, after = sign + 2 + is_bracketed;
    bool has_real_neighbour =
        (tokens_among(code, after, "* / + -") && is_real_constant(code, after + 1)) ||
        (tokens_among(code, before, "* / + -") && is_real_constant(code, before - 1));
    for (size_t i = 0; i < run->recording->site_count; i++) {
        const struct site *site = &run->recording->sites[i];
        if (site->text_line == code->items[sign].line && is_used[site->function] &&
            (has_real_neighbour || fabs(site->constant) == quotient))
            return true;
    }
    return false;
}

/* A quotient of macros, such as SIZE / 2 for the middle of a filter, is often meant to be whole. */
static bool is_written_out(const struct finished_run *run, size_t sign, struct pool *scratch)
{
    const struct token *tokens = run->outline->code.tokens.items;
    struct strings lines = strings_lines(scratch, run->source->text);
    const char *line =
        tokens[sign].line - 1 < lines.count ? lines.items[tokens[sign].line - 1] : "";
    return strstr(str_replace_all(scratch, line, " ", ""),
                  pool_format(scratch, "%s/%s", tokens[sign - 1].text, tokens[sign + 1].text));
}

static void find_lost_fractions(const struct finished_run *run, const bool *is_used,
                                struct findings *findings)
{
    enum { MOST_SUSPECTS = 100 };
    const struct tokens *code = &run->outline->code.tokens;
    for (size_t at = 1, suspects = 0; at < code->count && suspects < MOST_SUSPECTS; at++) {
        struct number left, right;
        if (!tokens_is(code, at, "/") || !read_literal(code, at - 1, &left) ||
            !read_literal(code, at + 1, &right) || left.kind != NUMBER_INTEGER ||
            right.kind != NUMBER_INTEGER || !right.integer || left.integer % right.integer == 0 ||
            !stands_alone(code, at - 1))
            continue;
        struct pool scratch = {0};
        int64_t quotient = left.integer / right.integer;
        suspects++;
        if (meets_real(run, is_used, at, (double)quotient) &&
            (!quotient || is_written_out(run, at, &scratch))) {
            findings_add(findings, "mismatch-integer-division", SEVERITY_WARNING,
                         source_place(run->source, code->items[at].line, 0),
                         "%" PRId64 " / %" PRId64 " is %" PRId64
                         ", not %.3g: both are integers, so the fraction is lost before it meets "
                         "a float",
                         left.integer, right.integer, quotient,
                         (double)left.integer / (double)right.integer);
            findings_fix(findings, "write %" PRId64 ".0f / %" PRId64, left.integer, right.integer);
            findings_last(findings)->is_simulated = true;
        }
        pool_free(&scratch);
    }
}

static bool has_code(const struct recording *recording, const bool *is_used, unsigned line)
{
    for (size_t i = 0; i < recording->site_count; i++) {
        if (recording->sites[i].text_line == line && is_used[recording->sites[i].function])
            return true;
    }
    return false;
}

/* input.cl:5:37: warning: overflow in expression; result is 0 with type 'int' */
static void find_overflows(const struct finished_run *run, const bool *is_used,
                           struct pool *scratch, struct findings *findings)
{
    static const char start[] = "input.cl:", words[] = "overflow in expression; ";
    struct strings lines = strings_lines(scratch, run->build_log);
    for (size_t i = 0; i < lines.count; i++) {
        const char *said = strstr(lines.items[i], words);
        if (!said || !str_starts(lines.items[i], start))
            continue;
        char *end;
        unsigned line = (unsigned)strtoul(lines.items[i] + strlen(start), &end, 10);
        if (!has_code(run->recording, is_used, line))
            continue;
        findings_add(findings, "undefined-constant-overflow", SEVERITY_ERROR,
                     source_place(run->source, line, (unsigned)strtoul(end + 1, NULL, 10)),
                     "these constants overflow: the %s", said + strlen(words));
        findings_fix(findings, "cast one of them first, as in (long)N * N");
        findings_last(findings)->is_simulated = true;
    }
}

void diagnose_constants(const struct finished_run *run, struct findings *findings)
{
    struct pool scratch = {0};
    const bool *is_used = find_used_functions(run, &scratch);
    find_overflows(run, is_used, &scratch, findings);
    find_lost_fractions(run, is_used, findings);
    pool_free(&scratch);
}
