#include "engine/session/job_set.h"

void *job_set_find(const struct job_set *set, const struct job_type *type)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->jobs[i]->type == type)
            return set->jobs[i];
    }
    return NULL;
}

bool job_set_remove(struct job_set *set, const struct job_type *type)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->jobs[i]->type != type)
            continue;
        job_free(set->jobs[i]);
        array_remove(set->jobs, &set->count, i, sizeof(struct job *));
        return true;
    }
    return false;
}

void job_set_put(struct job_set *set, struct job *job)
{
    job_set_remove(set, job->type);
    set->jobs = pool_grow(&set->pool, set->jobs, set->count, sizeof(struct job *));
    set->jobs[set->count++] = job;
}

bool job_set_is_busy(const struct job_set *set)
{
    bool is_busy = false;
    for (size_t i = 0; i < set->count; i++)
        is_busy |= job_is_busy(set->jobs[i]);
    return is_busy;
}

void job_set_merge_findings(const struct job_set *set, struct findings *all)
{
    for (size_t i = 0; i < set->count; i++) {
        const struct job *job = set->jobs[i];
        if (job_is_finished(job) && !job->type->has_own_pane)
            findings_merge(all, &job->findings);
    }
}

bool job_set_cancel(struct job_set *set)
{
    bool was_working = false;
    for (size_t i = set->count; i-- > 0;) {
        struct job *job = set->jobs[i];
        was_working |= job_cancel(job);
        if (job->state == JOB_CANCELLED && !job->type->has_own_pane)
            job_set_remove(set, job->type);
    }
    return was_working;
}

void job_set_free(struct job_set *set)
{
    while (set->count)
        job_free(set->jobs[--set->count]);
    pool_free(&set->pool);
    set->jobs = NULL;
}
