/* Runs an experiment under Oclgrind, with the sizes that it has on the real device. */
#ifndef CLEXPLORE_JOBS_CHECKER_H
#define CLEXPLORE_JOBS_CHECKER_H

#include "engine/run/runner.h"

struct checker {
    bool busy;
    struct findings findings; /* complete once it is no longer busy */
    bool is_missing;          /* Oclgrind is not installed */
    bool is_complete;         /* it ran every work-item, and searched for every kind of mistake */
    uint64_t bytes_read;      /* from global memory; see checker_count_reads */

    struct inventory *inventory;
    struct runner *runner;
    struct experiment experiment;
    struct plan plan; /* as on the real device */
    struct run_options options;
    struct pool pool;
    struct strings limits; /* the real device's, as Oclgrind's variables */
    size_t work_items, groups;
    bool counts_reads, is_quick, finds_races, finds_uninitialized;
    bool is_sampling; /* a second run, cut down so that races can be searched */
    loop_callback *changed;
    void *context;
};

/* `real` must have built the experiment. `changed` is called when the check has ended. */
struct checker *checker_start(struct runner *real, const struct experiment *experiment,
                              loop_callback *changed, void *context);

/* Call it right after checker_start. `bytes_read` then holds if the check is complete. */
void checker_count_reads(struct checker *checker);

/* NULL is allowed. */
void checker_free(struct checker *checker);

#endif
