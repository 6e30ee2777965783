/* One run of a plan, and the parts that carry it out. */
#ifndef CLEXPLORE_WORKER_EXECUTION_H
#define CLEXPLORE_WORKER_EXECUTION_H

#include "worker/worker_state.h"

#define PROGRESS_INTERVAL (20 * MILLISECOND)

struct execution {
    struct worker_state *worker;
    const struct plan *plan;
    const struct run_settings *settings;
    char *memory;
    struct result result;
    struct pool scratch;
    cl_mem *mems;             /* one per buffer of the plan, for the pass under way */
    void **host_blocks;       /* behind use-host-ptr buffers */
    bool *is_read;            /* each buffer: by any pass so far */
    bool owes_preview;        /* it is wanted, and not yet sent */
    int64_t origin;           /* when the pass began */
    const char *partial_text; /* the source for single groups; or NULL */
    int real_stdout;          /* while printf is muted; -1 before that */
};

/* fill.c */
bool fill_buffers(struct execution *execution);

/* execution.c */
void execution_summarise(struct execution *execution);
/* Sends the summaries, once, if they are wanted. */
void execution_preview(struct execution *execution);

/* True for CL_SUCCESS. Anything else becomes a finding about `subject`. */
bool execution_check(struct execution *execution, cl_int status, const char *call,
                     const char *subject);

/* Waits for a command that was enqueued at `began`, and takes its times. It ran from the start
 * of `first` to the end of `last`; without events, the host's clock times it. Releases both. */
cl_int execution_finish_command(struct execution *execution, int64_t began, cl_event first,
                                cl_event last, struct command *command);
void execution_release_buffers(struct execution *execution);

/* A run shows what one pass printed, however many it makes. */
void execution_mute(struct execution *execution);
void execution_unmute(struct execution *execution);

/* variables.c: gives program-scope variables their first values. Call it before each pass. */
bool variables_reset(struct execution *execution);
/* Warns if the plan has several kernels, and the driver may not share the variables among them. */
void variables_warn_if_unshared(struct execution *execution);

/* launch.c */
bool launch_step(struct execution *execution, size_t step, struct command *command);
/* With a `count` of 0, the whole range. */
bool launch_groups(struct execution *execution, size_t step, size_t first, size_t count,
                   struct command *command);

/* groups.c */
/* Builds the last step's kernel so that some groups can be launched without the others. */
bool groups_prepare(struct execution *execution);
/* Runs each chosen group alone, and notes the cells that it writes. */
bool groups_find_writers(struct execution *execution);

/* transfer.c: the calls that a buffer's transfer mode names, recorded as commands. */
bool transfer_in(struct execution *execution, size_t buffer); /* also creates it */
bool transfer_move(struct execution *execution, size_t buffer, bool to_device);

/* For our own passes: plain calls, not recorded. */
bool transfer_create(struct execution *execution, size_t buffer, cl_mem_flags flags, void *host);
/* With a NULL `host`, from the contents before the run, or into those after it. */
bool transfer_copy(struct execution *execution, size_t buffer, void *host, bool to_device);
bool transfer_copy_outputs(struct execution *execution, bool to_device);

/* guard.c and canary.c: passes that add each out-of-bounds access to the result.
 * If there are any, they leave that pass's contents as the result. */
bool guard_pages(struct execution *execution, enum guarding guarding);
bool guard_canaries(struct execution *execution);

/* Makes a crash report itself before the worker dies. */
void guard_report_faults(const struct worker_state *worker);

/* guarded_pass.c: runs the steps, with `inspect` after each, until one has gone out of bounds. */
bool guarded_pass_run(struct execution *execution,
                      bool (*inspect)(struct execution *execution, size_t step, void *context),
                      void *context);

#endif
