/* Takes experiments through building, resolving and running on one device. Everything that
 * launches a kernel does it through a runner. It never waits: `changed` tells of each advance. */
#ifndef CLEXPLORE_RUN_RUNNER_H
#define CLEXPLORE_RUN_RUNNER_H

#include "core/compile/buildlog.h"
#include "core/plan/groups.h"
#include "core/resolve/resolve.h"
#include "engine/platform/inventory.h"
#include "engine/run/outcome.h"

#define DEFAULT_RUN_TIMEOUT (10 * SECOND)
#define BUILD_TIMEOUT (120 * SECOND)

struct run_options {
    bool build_only;
    bool force_build; /* even if nothing has changed */
    bool tolerate_unused;
    bool suits_all_devices; /* see struct resolve_input */
    struct group_request groups;
    struct run_settings settings;
    int64_t timeout;       /* for each launch */
    int64_t build_timeout; /* and for all other work */
};

/* A source, and what the device's compiler said to it. */
struct compilation {
    struct pool pool;
    uint64_t key; /* of the source and options, before any macro was guessed */
    struct guessed_macros macros;
    struct guessed_macros repairs; /* see core/compile/repair.h */
    struct source source;
    struct outline outline;
    struct program program;
    const char *log;
    struct findings findings;
};

struct measured_file {
    const char *path;
    uint64_t stamp;
    struct type type;
    struct shape shape;
    struct findings findings;
};

/* A buffer that was grown, and the access that showed it to be too small. */
struct growth_reason {
    size_t first_count;
    struct place place;
};

struct runner {
    /* For others to read. */
    const struct device *device;
    bool busy;
    struct progress progress;
    int64_t started;
    struct source source;       /* as last read, even if that failed */
    struct compilation *latest; /* NULL before the first build */
    struct compilation *good;   /* the last that gave kernels; may be `latest` */
    struct outcome *outcome;    /* the last that gave buffers; or NULL */
    bool outcome_is_current;    /* it came from the last attempt */
    uint64_t attempt_serial;
    struct findings findings; /* of the last attempt that finished */
    const char *output;       /* what its kernels printed */
    struct calls calls;       /* of its run; those of its build are in the program */
    const char *failed_stage; /* where the driver failed it: "context", "build", …; or NULL */

    /* Its own. */
    struct inventory *inventory;
    struct strings environment;
    loop_callback *changed;
    void *context;
    struct worker *worker;
    bool worker_has_program, superseded, has_launched;
    struct experiment experiment;
    struct run_options options;
    struct findings gathered;
    struct compilation *building;
    struct outcome *running;
    enum guarding guarding;
    struct pool pool, output_pool, growth_pool, file_pool;
    struct growth *growths;
    struct growth_reason *growth_reasons;
    size_t growth_count, growth_reason_count, growth_rounds;
    struct measured_file *files;
    size_t file_count;
};

struct run_options run_options_default(void);

/* `environment` is for its workers, as in worker_start. */
struct runner *runner_create(struct inventory *inventory, const struct device *device,
                             const struct strings *environment, loop_callback *changed,
                             void *context);

/* NULL is allowed. Not to be called from its own `changed`. */
void runner_free(struct runner *runner);

/* Copies the experiment. An attempt under way gives way to this one. */
void runner_start(struct runner *runner, const struct experiment *experiment,
                  const struct run_options *options);
void runner_cancel(struct runner *runner);

/* Resolves against the last good build, without running anything. Empty if there is none. */
struct plan runner_resolve(struct runner *runner, const struct experiment *experiment,
                           struct findings *findings);

/* Lets its worker go. The results stay, and the next attempt starts a new one. */
void runner_rest(struct runner *runner);

/* As experiment_save, with the step named after its kernel. A bundled source is copied along. */
bool runner_save(struct runner *runner, struct experiment *experiment, const char *path,
                 struct findings *findings);

/* The buffers of the attempt under way, if its settings asked for them and they have come. */
const struct outcome *runner_preview(const struct runner *runner);
/* All the OpenCL calls behind the last attempt. The caller frees them. */
struct calls runner_calls(const struct runner *runner);
/* Whether the last attempt got as far as launching, whatever came of that. */
bool runner_has_launched(const struct runner *runner);

/* Whether the last attempt failed because the device could not be used at all. */
bool runner_lacks_device(const struct runner *runner);

/* Whether the last attempt gave buffers and no error. */
bool runner_succeeded(const struct runner *runner);

#endif
