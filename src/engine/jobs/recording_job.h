/* Records chosen work-groups of one launch in the simulator. The launch gets its real inputs: what
 * comes before it runs on the user's device. One job serves many requests about one experiment,
 * and keeps its workers and those inputs between them. */
#ifndef CLEXPLORE_JOBS_RECORDING_JOB_H
#define CLEXPLORE_JOBS_RECORDING_JOB_H

#include "engine/jobs/writer_search.h"
#include "engine/platform/recorder_file.h"

/* Who last wrote a cell. It is known only if the recording has that write. */
struct cell_writer {
    bool is_known;
    size_t event;  /* the write, in the recording's only group */
    size_t buffer; /* in that launch: a loop's swaps may have changed it since */
};

struct recording_job {
    struct job job;   /* its findings say why there is no recording, or what to know about it */
    struct plan plan; /* as on the user's device */
    /* Of the latest request; NULL while that is under way, and if it failed. With `compares` it may
     * come before the job has finished, which is reported as a change. */
    struct recorded *recorded;
    /* With `compares`, once the job has finished: the buffers after all groups of that launch on
     * the device. NULL if it failed there. Valid until the next request. */
    const struct outcome *on_device;
    struct cell_writer writer; /* after recording_job_find_writer */
    bool is_missing;           /* Oclgrind or the recorder is not installed; the findings say so */
    struct recording_work *work; /* its own */
};

extern const struct job_type recording_job_type;

/* `real` must have built the experiment, and is not used after this call. Nothing runs yet. */
struct recording_job *recording_job_open(struct job_owner owner, struct runner *real,
                                         const struct experiment *experiment);

/* These start the job, and free `recorded`. A request under way gives way. */
void recording_job_record(struct recording_job *job, const struct recording_request *request);
/* Looks for the launch and the group that last wrote an element of the experiment's result, and
 * records that group with DETAIL_VALUES and `compares`. */
void recording_job_find_writer(struct recording_job *job, size_t buffer, size_t index);
void recording_job_find_writer_at(struct recording_job *job, struct wanted_cell cell);

/* The simulator's build, which the sites' `text_line` counts in. Only after a recording. */
const struct compilation *recording_job_build(const struct recording_job *job);

/* Hands over `recorded`, which then outlives the job. */
struct recorded *recording_job_take(struct recording_job *job);

#endif
