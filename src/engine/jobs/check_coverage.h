/* How much of a run a check has covered, and saying so. A check fails closed: it says "no mistake"
 * only if nothing is listed as missing here. */
#ifndef CLEXPLORE_JOBS_CHECK_COVERAGE_H
#define CLEXPLORE_JOBS_CHECK_COVERAGE_H

#include "base/finding.h"

/* Oclgrind runs a few hundred thousand simple work-items a second, and its race detector keeps
 * about a hundred bytes of state for each byte of a buffer. */
enum { CHECK_MOST_ITEMS = 1 << 17, CHECK_MOST_RACE_BYTES = 8 << 20, CHECK_SAMPLED_GROUPS = 4 };
enum { CHECK_MOST_ITEMS_IN_LOOPS = 1 << 19 };

enum checked { CHECKED_NONE, CHECKED_PART, CHECKED_ALL };

/* What is missing. The first six follow from the experiment or this machine, and the others
 * from the kernel. */
enum check_gap {
    GAP_TOO_MANY_ITEMS = 1 << 0,
    GAP_RACES_SAMPLED = 1 << 1,
    GAP_RACES_SKIPPED = 1 << 2,
    GAP_UNSET_IN_IMAGES = 1 << 3,
    GAP_ROUNDS = 1 << 4,
    GAP_NO_RECORDER = 1 << 5,
    GAP_TOO_SLOW = 1 << 6,
    GAP_UNSET_FAILED = 1 << 7,
    GAP_OTHER_CODE = 1 << 8,
    GAP_REPORTS = 1 << 9, /* some were suppressed, or not understood */
    GAP_UNFINISHED = 1 << 10,
    GAP_BARRIERS = 1 << 11,
    GAP_DEVICE_FAILED = 1 << 12,
    GAPS_OF_EXPERIMENT = GAP_TOO_SLOW - 1,
    GAPS_OF_TWO_GROUPS = GAP_TOO_MANY_ITEMS | GAP_TOO_SLOW
};

const char *checked_name(enum checked checked);

/* Adds the verdict, and a finding for each gap, to the mistakes that were found. */
enum checked check_coverage_report(unsigned gaps, size_t work_items, size_t groups,
                                   struct findings *findings);

#endif
