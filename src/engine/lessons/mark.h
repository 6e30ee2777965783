/* What one file earned in one lesson. docs/reference/grading.md explains the points. */
#ifndef CLEXPLORE_LESSONS_MARK_H
#define CLEXPLORE_LESSONS_MARK_H

#include "engine/lessons/grader.h"

enum mark_result {
    MARK_PENDING,
    MARK_PASSED,
    MARK_UNCHECKED, /* no case failed, but one could not be tried */
    MARK_FAILED,
    MARK_NOT_GRADED, /* the device could not be used, or the lesson does not fit it */
    MARK_MISSING,
    MARK_RESULT_COUNT
};

struct mark_case {
    enum case_kind kind;
    const char *label;
    enum grade verdict;
    struct findings findings;
    double share; /* of its points that it has reached, before the starter's is taken off */
    double points, out_of;
};

struct mark {
    struct pool pool;
    const struct lesson *lesson;
    enum mark_result result;
    enum checked checked;
    bool is_untouched;  /* it differs from the starter in blanks and comments at most */
    bool has_bad_input; /* the lesson is bad, or the file cannot be read: not a wrong answer */
    struct mark_case *cases;
    size_t case_count;
    const struct mark_case *cause; /* see grader_first_failure */
    double points, out_of;
};

/* With no points, and no cases yet. */
struct mark mark_for(const struct lesson *lesson, enum mark_result result);

/* Takes the verdicts of a grader that has finished with `source`. */
void mark_take(struct mark *mark, const struct grader *grader, const char *source);

/* Whether its points depend on what the lesson's starter reaches. */
bool mark_needs_starter(const struct mark *mark);
/* `starter` is needed only then. */
void mark_score(struct mark *mark, const struct mark *starter);

/* "not-fully-checked" */
const char *mark_result_name(enum mark_result result);
void mark_free(struct mark *mark);

#endif
