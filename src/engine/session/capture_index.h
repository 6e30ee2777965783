/* What `clexplore capture` wrote into a folder, from its capture.json. That file is untrusted. */
#ifndef CLEXPLORE_SESSION_CAPTURE_INDEX_H
#define CLEXPLORE_SESSION_CAPTURE_INDEX_H

#include "base/finding.h"
#include "core/plan/plan.h"

#define NOT_TIMED UINT64_MAX

struct indexed_kernel {
    const char *name;
    uint64_t launches, kept, timed;
    uint64_t mean_ns, total_ns; /* or NOT_TIMED. The total is an estimate unless all were timed */
};

struct indexed_launch {
    uint64_t number;
    const char *kernel;
    struct shape global, local; /* rank 0 if it is not given */
    uint64_t time_ns;           /* or NOT_TIMED */
    const char *path;           /* of its experiment; NULL if it was not kept */
    const char *why_not_kept;   /* NULL also if it was not chosen */
    const char *error;          /* with which the driver refused it; or NULL */
    bool is_unfinished;         /* the program ended in it */
};

/* A zeroed one has no folder. */
struct capture_index {
    struct pool pool;
    const char *folder;
    const char *command;
    const char *ending; /* "it ended with exit code 0" */
    bool has_failed;
    uint64_t launch_count; /* also those that are not listed */
    struct indexed_kernel *kernels;
    size_t kernel_count;
    struct indexed_launch *launches;
    size_t count;
    struct findings mistakes; /* the host's */
};

/* Whether `path` is a folder with a capture.json, or that file. */
bool capture_index_is_at(const char *path);
/* `out` must be freed even after a failure. */
bool capture_index_load(const char *path, struct capture_index *out, struct findings *findings);
void capture_index_free(struct capture_index *index);

/* Tells someone who named a capture in place of an experiment what they can do. */
void capture_index_refuse(const char *path, struct findings *findings);

#endif
