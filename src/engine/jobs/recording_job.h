/* Records chosen work-groups of one launch in the simulator. The launch gets its real inputs: what
 * comes before it runs on the user's device. One job serves many requests about one experiment,
 * and keeps its workers and those inputs between them. */
#ifndef CLEXPLORE_JOBS_RECORDING_JOB_H
#define CLEXPLORE_JOBS_RECORDING_JOB_H

#include "core/recording/events.h"
#include "engine/run/runner.h"

enum { RECORDING_MOST_GROUPS = 64 };

struct recording_request {
    size_t step;   /* in the plan */
    size_t launch; /* of that step, from 0: more than one only in a [loop] */
    enum recording_detail detail;
    /* Numbers in groups_grid(&step->range.global, &step->group). They run in this order. */
    size_t groups[RECORDING_MOST_GROUPS];
    size_t group_count;
    /* In ns of simulation; 0 for no limit. After `budget` no further group begins. At `limit` even
     * the one under way stops, and is not complete. */
    int64_t budget, limit;
    bool compares; /* the device runs this launch too */
};

/* What a request gave. */
struct recorded {
    struct recording_request request;
    struct recording recording;
    /* Its plan has the recorded step alone. The buffers are as before the launch, and as the
     * recorded groups left them. */
    struct outcome *simulated;
    struct findings findings; /* the simulator's reports, undefined operations, and an early end */
    const char *output;       /* of printf */
};

/* Who last wrote a cell. It is known only if the recording has that write. */
struct cell_writer {
    bool is_known;
    size_t event; /* the write, in the recording's only group */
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

/* Hands over `recorded`, which then outlives the job. */
struct recorded *recording_job_take(struct recording_job *job);
void recorded_free(struct recorded *recorded); /* NULL is allowed */

/* The elements of a buffer that the recorded groups wrote, and that the device left with another
 * value, beyond rounding. */
struct recorded_differences {
    size_t count, first;
};

struct recorded_differences recorded_differences(const struct recorded *recorded,
                                                 const struct outcome *on_device, size_t buffer);

/* False, with an error that names the packages to install, if this build has no recorder. */
bool recorder_is_installed(struct findings *findings);

#endif
