#include "core/diagnose/synchronization.h"

#include "core/diagnose/barriers.h"

static unsigned user_line(const struct finished_run *run, unsigned line)
{
    return source_place(run->source, line, 0).line;
}

static void add_race(const struct finished_run *run, const struct race *race, const char *id,
                     struct findings *findings)
{
    unsigned other = user_line(run, race->accesses[1].line);
    findings_add(findings, id, SEVERITY_ERROR, race->place,
                 "%s race on %s: one writes it while the other uses it%s", race->who, race->memory,
                 other && other != race->place.line
                     ? label_format(", here and at line %u", other).text
                     : "");
}

/* The barrier that would order the two accesses if it had the right flag; or NULL. */
static const struct barrier *barrier_without(const struct barriers *barriers, unsigned from,
                                             unsigned to, unsigned fence)
{
    bool is_between = from < to && barriers_find(barriers, from, to, 0);
    if (is_between && !barriers_find(barriers, from, to, fence))
        return barriers_find(barriers, from, to, 0);
    if (from < to && !is_between)
        return NULL;
    for (size_t i = 0; i < barriers->count; i++) { /* between one round of a loop and the next */
        const struct barrier *barrier = &barriers->items[i];
        if (barrier->line >= barriers->loop_from && barrier->line <= barriers->loop_to &&
            !(barrier->fences & fence))
            return barrier;
    }
    return NULL;
}

/* How often one of the blank-separated `words` stands on the lines [from, to]. */
static size_t count_words(const struct outline *outline, unsigned from, unsigned to,
                          const char *words)
{
    const struct tokens *code = &outline->code.tokens;
    size_t count = 0;
    for (size_t at = 0; at < code->count && code->items[at].line <= to; at++)
        count += code->items[at].line >= from && tokens_among(code, at, words);
    return count;
}

/* The `=` of a plain assignment to the name `at`, or to an element or a field of it; or 0. */
static size_t assignment_to(const struct tokens *code, size_t at)
{
    size_t next = at + 1;
    while (tokens_among(code, next, "[ . ->"))
        next = tokens_is(code, next, "[") ? tokens_closing(code, next) + 1 : next + 2;
    return tokens_is_name(code, at) && tokens_is(code, next, "=") ? next : 0;
}

/* Oclgrind compares only each work-item's first write between two barriers. Where the text may
 * write the same variable again before a barrier, equal first values prove nothing. */
static bool may_write_again(const struct outline *outline, unsigned line, bool is_in_loop)
{
    const struct tokens *code = &outline->code.tokens;
    for (size_t at = 0; at < code->count && code->items[at].line <= line; at++) {
        size_t sign = code->items[at].line == line ? assignment_to(code, at) : 0;
        bool is_declared = tokens_is_name(code, at - 1) && !tokens_among(code, at - 1, "else do");
        if (!sign || is_declared)
            continue;
        bool is_literal = !tokens_is_name(code, sign + 1) && tokens_is(code, sign + 2, ";");
        if (is_in_loop && !is_literal)
            return true;
        for (size_t later = sign; later < code->count && code->items[later].outer &&
                                  !tokens_among(code, later, "barrier work_group_barrier");
             later++) {
            if (tokens_is(code, later, tokens_text(code, at)) && assignment_to(code, later))
                return true;
        }
    }
    return false;
}

static void explain_inside_group(const struct finished_run *run, const struct race *race,
                                 struct findings *findings)
{
    unsigned from = race->accesses[0].line, to = race->accesses[1].line;
    unsigned fence = race->is_global ? FENCE_GLOBAL : FENCE_LOCAL;
    const char *flag = race->is_global ? "CLK_GLOBAL_MEM_FENCE" : "CLK_LOCAL_MEM_FENCE";
    struct barriers barriers = barriers_around(&findings->pool, run->outline, from, to);
    const struct barrier *wrong = barrier_without(&barriers, from, to, fence);
    bool has_barrier_between = from < to && barriers_find(&barriers, from, to, 0);
    bool loop_has_another = barriers_find(&barriers, barriers.loop_from, from - 1, 0) ||
                            barriers_find(&barriers, to + 1, barriers.loop_to, 0);
    if (wrong) {
        add_race(run, race, "race-wrong-fence", findings);
        findings_fix(findings,
                     "the barrier at line %u has the wrong fence flag, so it does not order %s "
                     "memory: write barrier(%s)",
                     user_line(run, wrong->line), race->is_global ? "global" : "local",
                     wrong->fences ? "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE" : flag);
        findings_last(findings)->has_exact_fix = true;
    } else if (!barriers.is_one_function ||
               (has_barrier_between && (!barriers.loop_to || loop_has_another))) {
        add_race(run, race, "race-conflicting-accesses", findings); /* the text shows no cause */
    } else if (has_barrier_between) {
        add_race(run, race, "race-missing-barrier", findings);
        findings_fix(findings, "the loop's next round %s: end each round with another barrier(%s)",
                     race->accesses[0].is_plain_store ? "overwrites it while others still use it"
                                                      : "reads it before others have written it",
                     flag);
    } else if (from < to) {
        add_race(run, race, "race-missing-barrier", findings);
        findings_fix(findings,
                     "put barrier(%s) between line %u and line %u, where all work-items reach it%s",
                     flag, user_line(run, from), user_line(run, to),
                     race->is_global ? ". That helps only inside one work-group" : "");
    } else if (count_words(run->outline, from, to, ";") > 1) { /* lines do not tell the order */
        add_race(run, race, "race-missing-barrier", findings);
        findings_fix(
            findings,
            "put barrier(%s) between the write and the other use, where all work-items reach it",
            flag);
    } else if (barriers.loop_to && !loop_has_another) {
        add_race(run, race, "race-missing-barrier", findings);
        findings_fix(findings, "the loop has no barrier: end each round with barrier(%s)", flag);
    } else {
        add_race(run, race, "race-missing-barrier", findings);
        findings_fix(findings,
                     "read the value into a private variable, then call barrier(%s), and write "
                     "only after that",
                     flag);
    }
}

void synchronization_explain_equal_writes(struct place place, const char *memory,
                                          struct findings *findings)
{
    findings_add(findings, "race-same-value", SEVERITY_WARNING, place,
                 "several work-items write the same value to %s, in no fixed order", memory);
    findings_fix(findings, "this works on most devices, but OpenCL does not promise it: let only "
                           "one work-item write it");
}

void synchronization_explain_race(const struct finished_run *run, const struct race *race,
                                  struct findings *findings)
{
    const struct report_access *first = &race->accesses[0], *second = &race->accesses[1];
    const struct report_access *store = first->is_plain_store    ? first
                                        : second->is_plain_store ? second
                                                                 : NULL;
    bool is_one_line = first->line == second->line;
    bool is_in_loop =
        barriers_around(&findings->pool, run->outline, first->line, second->line).loop_to ||
        count_words(run->outline, first->line, second->line, "for while");
    if (!store && (first->is_exchange || second->is_exchange) && !race->has_two_writers &&
        is_in_loop) {
        findings_add(findings, "race-read-beside-atomic", SEVERITY_NOTE, race->place,
                     "%s is read plainly while others exchange it atomically; that is safe if a "
                     "stale value only makes the loop try again",
                     race->memory);
    } else if (!store && (first->is_exchange || second->is_exchange)) {
        add_race(run, race, "race-exchange-without-loop", findings);
        findings_fix(findings, "the exchange fails if another work-item has changed the value "
                               "since it was read: repeat both in a loop until it succeeds");
    } else if (race->has_two_writers && first->is_plain_store && second->is_plain_store &&
               (may_write_again(run->outline, first->line, is_in_loop) ||
                may_write_again(run->outline, second->line, is_in_loop))) {
        add_race(run, race, "race-repeated-writes", findings);
        findings_fix(findings, "let only one work-item write it between two barriers, or give each "
                               "work-item an element of its own");
        findings_last(findings)->has_exact_fix = true;
    } else if (store && (first->is_atomic || second->is_atomic) && is_one_line &&
               count_words(run->outline, first->line, first->line, ";") == 1) {
        add_race(run, race, "race-store-beside-atomic", findings);
        findings_fix(findings, "the assignment is a plain store, and that is the race. The atomic "
                               "function already stores the new value: remove the assignment");
        findings_last(findings)->has_exact_fix = true;
    } else if (race->has_two_writers && (is_one_line || race->crosses_groups) &&
               !first->is_atomic && !second->is_atomic) {
        add_race(run, race, "race-several-writers", findings);
        findings_fix(
            findings,
            "use an atomic, such as atomic_add, or give each work-item an element of its own%s",
            race->crosses_groups
                ? ". A barrier does not help here, because it only waits for one work-group"
                : "");
    } else if (race->crosses_groups) {
        add_race(run, race, "race-between-groups", findings);
        findings_fix(findings,
                     "a barrier does not help here, because it only waits for one work-group. "
                     "Write the results to another buffer, or split the kernel into two launches");
    } else {
        explain_inside_group(run, race, findings);
    }
}

void synchronization_explain_divergence(const struct finished_run *run, const struct report *report,
                                        struct findings *findings)
{
    unsigned lines[] = {report->accesses[1].line, report->accesses[0].line};
    lines[0] = lines[0] ? lines[0] : lines[1];
    struct barriers barriers = barriers_around(&findings->pool, run->outline, lines[0], lines[1]);
    const struct barrier *at[] = {barriers_find(&barriers, lines[0], lines[0], 0),
                                  barriers_find(&barriers, lines[1], lines[1], 0)};
    /* Of two barriers, the one that more conditions stand around is the one that was skipped. */
    size_t skipped = at[0] && at[1] && at[0]->depth != at[1]->depth ? at[1]->depth > at[0]->depth
                                                                    : lines[1] < lines[0];
    const struct barrier *barrier = at[skipped];
    struct place place = source_place(run->source, lines[skipped],
                                      report->accesses[lines[0] != lines[1] && !skipped].column);
    findings_add(findings, "divergence-barrier", SEVERITY_ERROR, place,
                 "not all work-items of a group reach the barrier at line %u: %s", place.line,
                 report->reached        ? label_format("only %s do", report->reached).text
                 : lines[0] == lines[1] ? "they call it with different flags or events"
                                        : label_format("some wait here, and others at line %u",
                                                       user_line(run, lines[!skipped]))
                                              .text);
    bool is_in_branch = barrier && barrier->is_in_branch;
    findings_fix(findings, "every work-item of a group must reach the same barrier%s",
                 is_in_branch ? ": move it out of the condition"
                 : barrier && barrier->follows_return
                     ? ": put the guard around the work, and do not return early"
                 : barrier && barrier->is_in_loop ? ": all must go through the loop equally often"
                                                  : "");
}
