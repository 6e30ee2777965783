/* One run of a plan, and the parts that carry it out. */
#ifndef CLEXPLORE_WORKER_EXECUTION_H
#define CLEXPLORE_WORKER_EXECUTION_H

#include "worker/worker_state.h"

#define PROGRESS_INTERVAL (20 * MILLISECOND)

struct job {
    struct workshop *shop;
    const struct plan *plan;
    const struct run_settings *settings;
    char *memory;
    struct result result;
    struct pool scratch;
    cl_mem *mems;       /* one per buffer of the plan, for the pass under way */
    void **host_blocks; /* behind use-host-ptr buffers */
    bool *is_read;      /* each buffer: by any pass so far */
    bool has_previewed;
    int64_t origin;  /* when the pass began */
    int real_stdout; /* while printf is muted; -1 before that */
};

/* run.c */
void job_summarise(struct job *job);
/* Sends the summaries, once, if they are wanted. */
void job_preview(struct job *job);

/* fill.c */
bool fill_buffers(struct job *job);

/* job.c */

/* True for CL_SUCCESS. Anything else becomes a finding about `subject`. */
bool job_check(struct job *job, cl_int status, const char *call, const char *subject);

/* Waits for a command that was enqueued at `began`, and takes its times. It ran from the start
 * of `first` to the end of `last`; without events, the host's clock times it. Releases both. */
cl_int job_finish_command(struct job *job, int64_t began, cl_event first, cl_event last,
                          struct command *command);
void job_release_buffers(struct job *job);

/* A run shows what one pass printed, however many it makes. */
void job_mute(struct job *job);
void job_unmute(struct job *job);

/* launch.c */
bool job_launch(struct job *job, size_t step, struct command *command);
/* With a `count` of 0, the whole range. */
bool launch_groups(struct job *job, size_t step, size_t first, size_t count,
                   struct command *command);

/* groups.c */
/* Builds the last step's kernel so that some groups can be launched without the others. */
bool groups_prepare(struct job *job);
/* Runs each chosen group alone, and notes the cells that it writes. */
bool groups_find_writers(struct job *job);

/* transfer.c: the calls that a buffer's transfer mode names, recorded as commands. */
bool transfer_in(struct job *job, size_t buffer);
bool transfer_out(struct job *job, size_t buffer);

/* For our own passes: plain calls, not recorded. */
bool transfer_create(struct job *job, size_t buffer, cl_mem_flags flags, void *host);
/* With a NULL `host`, from the contents before the run, or into those after it. */
bool transfer_copy(struct job *job, size_t buffer, void *host, bool to_device);
bool transfer_restore(struct job *job, size_t buffer);
bool transfer_fetch(struct job *job, size_t buffer);

/* guard.c and canary.c: passes that add a stray for each buffer that is accessed out of bounds.
 * If there are any, they leave that pass's contents as the result. */
bool guard_pages(struct job *job, enum guarding guarding);
bool guard_canaries(struct job *job);

/* Makes a crash report itself before the worker dies. */
void guard_report_faults(const struct workshop *shop);

/* Runs the steps on `job->mems`, calling `inspect` after each, until one has strayed. */
bool job_guarded_pass(struct job *job, bool (*inspect)(struct job *job, size_t step, void *context),
                      void *context);

#endif
