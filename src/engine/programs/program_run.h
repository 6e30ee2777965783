/* Runs a compiled program once, under capture, and judges what it did. The job's findings are its
 * mistakes. */
#ifndef CLEXPLORE_PROGRAMS_PROGRAM_RUN_H
#define CLEXPLORE_PROGRAMS_PROGRAM_RUN_H

#include "engine/capture/capture.h"
#include "engine/programs/program_results.h"

struct program_run_options {
    const struct device *device;
    const char *simulator; /* Oclgrind's library, to run there instead; or NULL */
    int64_t timeout;       /* as for a launch; the program gets twice that, besides its builds */
    const char *capture_folder; /* to keep its launches there as experiments; or NULL */
};

struct program_run {
    struct job job;
    const struct program_build *build;
    struct program_data data;

    /* Once it has finished. */
    bool was_judged;   /* or else the machine or the experiment is at fault, as a finding says */
    bool has_run_away; /* it hung or flooded, and would do so again */
    const char *output;
    struct program_trace trace;
    struct program_results results;
    struct findings reports;     /* Oclgrind's, which are also among the job's findings */
    struct capture_job *capture; /* only with a capture folder */

    /* Its own. */
    struct program_run_options options;
    struct host_run *host;
    bool is_second_try;
};

/* `build` must have built, and outlive the run. It has one run at a time. */
struct program_run *program_run_start(struct job_owner owner, const struct program_build *build,
                                      const struct experiment *experiment,
                                      const struct program_run_options *options);

/* The sources and options of the kernels that it launched, one after another. */
const char *program_run_sources(struct pool *pool, const struct program_run *run);

#endif
