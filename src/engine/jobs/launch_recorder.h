/* The runs that a recording job is made of. Each is told what to call when it has finished. */
#ifndef CLEXPLORE_JOBS_LAUNCH_RECORDER_H
#define CLEXPLORE_JOBS_LAUNCH_RECORDER_H

#include "engine/jobs/recorded.h"
#include "engine/jobs/simulator.h"

typedef void recorder_next(void *context);

struct launch_recorder {
    struct job *job; /* their parent, which gets the errors and is finished by them */
    const struct plan *plan;
    struct simulator simulator;
    struct experiment experiment; /* for the device, with the guesses pinned */
    const struct device *device;
    struct runner *runner; /* on the device; NULL until it is needed */
    struct run_options options;
    bool device_hangs;
    bool skips_other_buffers; /* as in struct recording_request */
    void *context;            /* for each `next` */
    bool device_succeeds;     /* by its last run of this experiment */

    struct launch_id launch;   /* the one that is worked on */
    struct outcome *inputs;    /* as the device has them before it; or NULL */
    struct recorded *recorded; /* of the last simulation */

    /* Its own. */
    struct recorder_order order;
    void (*after_run)(struct launch_recorder *recorder);
    recorder_next *next;
};

void launch_recorder_open(struct launch_recorder *recorder, struct job *job, struct runner *real,
                          const struct experiment *experiment, const struct plan *plan);
/* Call it whenever the job advances. */
void launch_recorder_advance(struct launch_recorder *recorder);
void launch_recorder_close(struct launch_recorder *recorder);

void launch_recorder_choose(struct launch_recorder *recorder, struct launch_id launch);
struct stop_request launch_recorder_stop(const struct launch_recorder *recorder,
                                         enum stop_kind kind, struct launch_id launch);

/* `next` follows whatever came of it, and finds that in the runner. */
void launch_recorder_run(struct launch_recorder *recorder, const struct run_options *options,
                         recorder_next *next);
/* The outcome of that run. NULL, and the job has then finished with its errors, if it failed. */
struct outcome *launch_recorder_take_outcome(struct launch_recorder *recorder);

/* These finish the job with an error, or else set `inputs` or `recorded` and call `next`. The
 * first launch of all can be simulated without inputs. */
void launch_recorder_fetch_inputs(struct launch_recorder *recorder, recorder_next *next);
void launch_recorder_simulate(struct launch_recorder *recorder, const struct recorder_order *order,
                              recorder_next *next);

#endif
