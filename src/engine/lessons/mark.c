#include "engine/lessons/mark.h"

#include "engine/lessons/submission.h"

#include <math.h>

#define MOST_FOR_A_FAILED_CASE 0.5
#define LEAST_PROGRESS 0.1 /* of a file that was worked on */

struct mark mark_for(const struct lesson *lesson, enum mark_result result)
{
    const struct points *points = &lesson->points;
    double sum = points->build + points->oclgrind;
    for (size_t i = 0; i < lesson->check_count; i++)
        sum += points->checks[i];
    for (size_t i = 0; i < lesson->rule_count; i++)
        sum += points->rules[i];
    return (struct mark){.lesson = lesson, .result = result, .out_of = round(100 * sum) / 100};
}

/* An empty kernel has no race and keeps every limit. So those cases count only as far as the
 * values are right. */
static void find_shares(struct mark *mark, const struct grader *grader)
{
    double values = 0;
    for (size_t i = 0; i < grader->case_count; i++) {
        const struct grader_case *one = &grader->cases[i];
        if (one->kind == CASE_CHECK)
            values += one->share / (double)mark->lesson->check_count;
    }
    for (size_t i = 0; i < mark->case_count; i++) {
        struct mark_case *one = &mark->cases[i];
        bool is_excused = one->kind == CASE_OCLGRIND && grader_simulated_all_it_can(grader);
        one->share = one->verdict == GRADE_FAILED ? MOST_FOR_A_FAILED_CASE * grader->cases[i].share
                                                  : one->verdict == GRADE_PASSED || is_excused;
        if (one->kind == CASE_OCLGRIND || one->kind == CASE_RULE)
            one->share *= values;
    }
}

void mark_take(struct mark *mark, const struct grader *grader, const char *source)
{
    const struct points *points = &mark->lesson->points;
    const struct grader_case *cause = grader->is_above_limit ? NULL : grader_first_failure(grader);
    size_t checks = 0, rules = 0;
    mark->case_count = grader->case_count;
    mark->cases = pool_alloc(&mark->pool, mark->case_count, sizeof *mark->cases);
    for (size_t i = 0; i < mark->case_count; i++) {
        const struct grader_case *one = &grader->cases[i];
        mark->cases[i] =
            (struct mark_case){one->kind, pool_text(&mark->pool, one->label), one->verdict,
                               .out_of = one->kind == CASE_BUILD      ? points->build
                                         : one->kind == CASE_OCLGRIND ? points->oclgrind
                                         : one->kind == CASE_CHECK    ? points->checks[checks++]
                                                                      : points->rules[rules++]};
        findings_merge(&mark->cases[i].findings, &one->findings);
        mark->has_bad_input |= findings_has_input_error(&one->findings) && !grader->spoils_setting;
    }
    find_shares(mark, grader);
    mark->cause = cause ? &mark->cases[cause - grader->cases] : NULL;
    mark->checked = grader->checked;
    mark->is_untouched = submission_has_same_code(source, mark->lesson->starter);
    bool lacks_device = grader->runner && runner_attempt(grader->runner).lacks_device;
    mark->result = lacks_device || grader->is_above_limit ? MARK_NOT_GRADED
                   : cause                                ? MARK_FAILED
                   : grader->lacks_check                  ? MARK_UNCHECKED
                                                          : MARK_PASSED;
}

bool mark_needs_starter(const struct mark *mark)
{
    return mark->result == MARK_FAILED && !mark->is_untouched && mark->cases[0].share > 0;
}

/* How much of what the starter lacks has been added, from 0 to 1. */
static double progress_from(const struct mark *starter, const struct mark *mark)
{
    double added = 0, lacking = 0;
    for (size_t i = 0; i < mark->case_count; i++) {
        double given = starter->cases[i].share;
        added += mark->cases[i].out_of * MAX(mark->cases[i].share - given, 0);
        lacking += mark->cases[i].out_of * (1 - given);
    }
    return lacking > 1e-9 ? MAX(added / lacking, LEAST_PROGRESS) : 1;
}

void mark_score(struct mark *mark, const struct mark *starter)
{
    bool earns =
        mark->result == MARK_PASSED || (!mark->is_untouched && mark->result != MARK_NOT_GRADED);
    bool compares = mark_needs_starter(mark);
    double progress = compares ? progress_from(starter, mark) : 1, hundredths = 0;
    for (size_t i = 0; earns && i < mark->case_count; i++) {
        struct mark_case *one = &mark->cases[i];
        double given = compares ? MIN(starter->cases[i].share, one->share) : 0;
        double earned = floor(100 * one->out_of * (one->share - given + given * progress) + 1e-6);
        one->points = earned / 100;
        hundredths += earned;
    }
    mark->points = hundredths / 100;
}

const char *mark_result_name(enum mark_result result)
{
    static const char *const names[MARK_RESULT_COUNT] = {
        "pending", "passed", "not-fully-checked", "failed", "not-graded", "missing"};
    return names[result];
}

void mark_free(struct mark *mark)
{
    for (size_t i = 0; i < mark->case_count; i++)
        findings_free(&mark->cases[i].findings);
    pool_free(&mark->pool);
}
