/* The jobs that are attached to a session: at most one of each type. */
#ifndef CLEXPLORE_SESSION_JOB_SET_H
#define CLEXPLORE_SESSION_JOB_SET_H

#include "engine/run/job.h"

/* Owns its jobs. A zeroed set is empty, and so is a freed one. */
struct job_set {
    struct pool pool;
    struct job **jobs;
    size_t count;
};

void *job_set_find(const struct job_set *set, const struct job_type *type);
/* Returns whether there was one. */
bool job_set_remove(struct job_set *set, const struct job_type *type);
void job_set_put(struct job_set *set, struct job *job);
bool job_set_is_busy(const struct job_set *set);

/* Of the finished jobs that have no pane of their own. */
void job_set_merge_findings(const struct job_set *set, struct findings *all);

/* Returns whether any was busy. Of the cancelled jobs, only those with their own pane stay. */
bool job_set_cancel(struct job_set *set);
void job_set_free(struct job_set *set);

#endif
