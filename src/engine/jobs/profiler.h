/* Profiles one launch of each step of an experiment, from recordings of some or all of its groups.
 */
#ifndef CLEXPLORE_JOBS_PROFILER_H
#define CLEXPLORE_JOBS_PROFILER_H

#include "core/profile/profile.h"
#include "engine/jobs/recording_job.h"

struct profile_options {
    struct gpu_model gpu;
    size_t groups; /* the most to simulate in each step; 0 for as many as a fixed effort allows */
    struct run_options run; /* its `stop` may name a later launch of one step */
    struct runner *built;   /* has built the experiment, and is not kept; or NULL */
};

/* Oclgrind simulates a work-group on one core, so two simulators take the steps in turns. */
enum { PROFILER_LANES = 2 };

struct profiler_lane {
    struct recording_job *recorder; /* NULL if there are fewer steps than lanes */
    size_t step;                    /* under way, if below the profiler's `end` */
    size_t event_limit;
};

struct profiler {
    struct job job;         /* its findings say why it is not complete, but hold no advice */
    struct profile profile; /* at the end, of the steps that are done; the owner may move it */
    bool is_complete;
    bool is_missing; /* Oclgrind or the recorder is not installed */

    /* Its own. */
    struct profile_options options;
    struct stop_request launch;
    struct experiment experiment;
    struct runner *runner; /* NULL if `built` was enough */
    struct profiler_lane lanes[PROFILER_LANES];
    struct findings *step_findings; /* kept apart, so that their order does not depend on time */
    size_t step_count, end;         /* `end` is the first step that has no profile */
};

extern const struct job_type profiler_type;

struct profile_options profile_options_default(void);
struct profiler *profiler_start(struct job_owner owner, const struct device *device,
                                const struct experiment *experiment,
                                const struct profile_options *options);

#endif
