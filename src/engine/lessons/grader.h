/* Checks one source against a lesson: builds it, runs it at each of the lesson's sizes on the
 * device and under Oclgrind, and applies the rules. Only the source is the learner's; sizes, data
 * and expectations are always the lesson's. */
#ifndef CLEXPLORE_LESSONS_GRADER_H
#define CLEXPLORE_LESSONS_GRADER_H

#include "engine/jobs/checker.h"
#include "engine/lessons/lesson.h"

enum grade { GRADE_PENDING, GRADE_PASSED, GRADE_FAILED, GRADE_SKIPPED, GRADE_COUNT };

enum case_kind { CASE_BUILD, CASE_CHECK, CASE_OCLGRIND, CASE_RULE };

struct grader_case {
    enum case_kind kind;
    const char *label; /* "build", "n=1000", "Oclgrind", or the name of a rule */
    enum grade verdict;
    /* A failed case has an error, first. One that could not be tried on this machine has a warning;
     * one that was skipped after a failure has nothing. */
    struct findings findings;
    const struct lesson_check *check; /* whose data it was tried or has failed with; or NULL */
    size_t right, compared;           /* elements, in a check that gave values */
    /* How near it came, from 0 to 1. A failed check has 1 if its values were all right. */
    double share;
    bool is_of_program;
};

struct grader {
    struct job job; /* it has a finding only if the lesson is bad; the cases have the others */
    struct grader_case *cases;
    size_t case_count, done_count;
    struct runner *runner;
    uint32_t seed;        /* of the data; 0 if the lesson's do not vary */
    enum checked checked; /* the least of what Oclgrind covered in the checks */
    bool lacks_check;     /* a simulation or a rule could not run, and not for the lesson's sizes */
    bool is_above_limit;  /* the lesson itself asks for more than the device has */
    bool spoils_setting;  /* the source built, but its macros make a setting of the lesson fail */

    /* Its own. */
    const struct lesson *lesson;
    const char *source;
    struct run_options options;
    struct program_checks *program; /* which does all the work, if the source is a host program */
    struct checker *checker;
    struct rule_meter **meters; /* one for each check; NULL if nothing was measured in it */
    uint64_t bytes_read;        /* under Oclgrind, in the first check */
    bool has_read_count;
    bool is_simulating; /* the last case, in `checker` */
    size_t simulated_count;
    bool has_hung;
    enum {
        STAGE_RUNNING,
        STAGE_SIMULATING,
        STAGE_TRYING_STARTER,  /* after a bad setting */
        STAGE_FITTING_STARTER, /* after a size above the device's limit */
        STAGE_REPEATING        /* that case, since the size is the student's */
    } stage;
};

const char *grade_name(enum grade verdict);

/* `lesson` must outlive the grader. Of `options` only the deadlines count. */
struct grader *grader_start(struct job_owner owner, const struct device *device,
                            const struct lesson *lesson, const char *source,
                            const struct run_options *options, uint32_t seed);

/* Whether it came to its end with no case failed. See also `lacks_check`. */
bool grader_passed(const struct grader *grader);

/* Whether this machine kept it from running the checks, as one without a C compiler does. Then
 * nothing has failed, and yet that is no pass. */
bool grader_could_not_check(const struct grader *grader);

/* Whether Oclgrind ran each check of a kernel, limited at most by the lesson's own sizes. */
bool grader_simulated_all_it_can(const struct grader *grader);

/* The failed case to mend first, or NULL. That is the earliest, unless it shows only a symptom,
 * such as a wrong value, and Oclgrind has found a cause. */
const struct grader_case *grader_first_failure(const struct grader *grader);

#endif
