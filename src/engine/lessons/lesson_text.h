/* The words of a lesson, from a small part of Markdown. docs/reference/lessons.md describes it.
 *
 * In each passage a paragraph is one long line, to be wrapped, and an empty line parts paragraphs.
 * A line of code starts with LESSON_CODE_INDENT and is to be shown as it is. */
#ifndef CLEXPLORE_LESSONS_LESSON_TEXT_H
#define CLEXPLORE_LESSONS_LESSON_TEXT_H

#include "base/finding.h"
#include "base/str.h"

#define LESSON_CODE_INDENT "    "

/* The lesson's own fix for the findings of one kind whose message contains `words`. */
struct advice {
    enum finding_kind kind;
    const char *words, *text;
};

struct lesson_text {
    struct advice *advice;
    size_t advice_count;
    const char *task;
    struct strings hints;   /* in the order in which they are given out */
    const char *afterwards; /* for a learner who has passed; may be empty */
};

/* `path` is for the findings. */
bool lesson_text_parse(struct pool *pool, const char *text, const char *path,
                       struct lesson_text *out, struct findings *findings);

/* The first advice that suits the finding, or NULL. */
const char *lesson_text_advice(const struct lesson_text *text, const struct finding *finding);

#endif
