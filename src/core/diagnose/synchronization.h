/* Races and divergent barriers that Oclgrind reported, each with the fix that the source supports.
 */
#ifndef CLEXPLORE_DIAGNOSE_SYNCHRONIZATION_H
#define CLEXPLORE_DIAGNOSE_SYNCHRONIZATION_H

#include "core/diagnose/diagnose.h"
#include "core/diagnose/oclgrind_log.h"

/* What all the reports about one race have in common. */
struct race {
    struct report_access accesses[2]; /* the earlier line first */
    const char *who, *memory;         /* "work-items 0 and 1", "out[0]" */
    struct place place;
    bool is_global, has_two_writers, crosses_groups;
};

void synchronization_explain_race(const struct finished_run *run, const struct race *race,
                                  struct findings *findings);
void synchronization_explain_equal_writes(struct place place, const char *memory,
                                          struct findings *findings);
void synchronization_explain_divergence(const struct finished_run *run, const struct report *report,
                                        struct findings *findings);

#endif
