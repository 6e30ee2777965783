/* Runs an experiment under Oclgrind, with the sizes that it has on the real device. */
#ifndef CLEXPLORE_JOBS_CHECKER_H
#define CLEXPLORE_JOBS_CHECKER_H

#include "engine/run/runner.h"

struct checker {
    struct job job;
    bool is_missing;     /* Oclgrind is not installed */
    bool is_complete;    /* it ran every work-item, and searched for every kind of mistake */
    bool counts_reads;   /* set it right after checker_start */
    uint64_t bytes_read; /* from global memory; valid if they were counted and it is complete */

    /* Its own. */
    struct inventory *simulators;
    struct runner *runner;
    struct experiment experiment;
    struct plan plan; /* as on the real device */
    struct run_options options;
    struct strings limits; /* the real device's, as Oclgrind's variables */
    size_t work_items, groups;
    bool is_quick, finds_races, finds_uninitialized;
    bool is_sampling; /* a second run, cut down so that races can be searched */
};

/* `real` must have built the experiment. */
struct checker *checker_start(struct job_owner owner, struct runner *real,
                              const struct experiment *experiment);

#endif
