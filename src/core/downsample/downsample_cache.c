#include "core/downsample/downsample_cache.h"

#include <stdlib.h>
#include <string.h>

#define SLICE (MILLISECOND / 2)

/* Two colour images side by side take 12 jobs. */
enum { JOBS = 24, EFFORT = 8192 };

/* Sizes in elements: done within any draw; worth a draw's wait; done soon enough that the picture
 * of the run before may stand in. */
enum { TINY = 1 << 14, SMALL = 1 << 19, MODERATE = 1 << 23 };

struct job {
    uint64_t subject; /* which part of which buffer; 0 for none */
    uint64_t version; /* its values */
    uint64_t frame;   /* the last that asked for it */
    size_t size;
    unsigned versions_behind; /* since it was last done */
    bool is_done, is_histogram;
    struct reduction reduction;
    struct histogram histogram;
};

struct downsample_cache {
    uint64_t outcome, frame;
    struct job jobs[JOBS];
};

struct downsample_cache *downsample_cache_create(void)
{
    return xcalloc(1, sizeof(struct downsample_cache));
}

void downsample_cache_free(struct downsample_cache *cache)
{
    for (size_t i = 0; cache && i < JOBS; i++) {
        reduction_free(&cache->jobs[i].reduction);
        histogram_free(&cache->jobs[i].histogram);
    }
    free(cache);
}

void downsample_cache_begin_frame(struct downsample_cache *cache, uint64_t outcome)
{
    cache->outcome = outcome;
    cache->frame++;
}

static uint64_t subject_of(const struct series *series, const void *part, size_t part_size)
{
    const struct contents_view *contents = &series->contents;
    const uint64_t facts[] = {series->component,
                              series->values == contents->after,
                              series->values == contents->before,
                              contents->buffer->count,
                              series->tells_changes,
                              series->tells_mismatches};
    uint64_t hash = str_hash(0, contents->buffer->name, strlen(contents->buffer->name));
    return str_hash(str_hash(hash, facts, sizeof facts), part, part_size) | 1;
}

enum need { NEED_NOTHING, NEED_RENEWAL, NEED_START };

/* The subject's job, or else the one that has not been asked for the longest. */
static struct job *claim(struct downsample_cache *cache, const struct series *series,
                         uint64_t subject, size_t size, enum need *need)
{
    enum { MOST_BEHIND = 3 };
    const uint64_t facts[] = {cache->outcome, (uintptr_t)series->owners, series->owners_shown};
    uint64_t version = str_hash(0, facts, sizeof facts);
    struct job *job = &cache->jobs[0];
    for (size_t i = 1; i < JOBS && job->subject != subject; i++) {
        if (cache->jobs[i].subject == subject || cache->jobs[i].frame < job->frame)
            job = &cache->jobs[i];
    }
    job->frame = cache->frame;
    *need = NEED_NOTHING;
    if (job->subject == subject && job->version == version)
        return job;
    /* In live mode, samples between exact pictures would flicker. */
    job->versions_behind = job->is_done ? 1 : job->versions_behind + 1;
    *need = job->subject == subject && size <= MODERATE && job->versions_behind <= MOST_BEHIND
                ? NEED_RENEWAL
                : NEED_START;
    job->versions_behind = *need == NEED_START ? MOST_BEHIND : job->versions_behind;
    job->subject = subject;
    job->version = version;
    job->size = size;
    job->is_done = false;
    return job;
}

const struct reduction *downsample_cache_reduce(struct downsample_cache *cache,
                                                const struct series *series,
                                                const struct grid *grid)
{
    enum need need;
    struct job *job = claim(cache, series, subject_of(series, grid, sizeof *grid),
                            grid->across.length * grid->down.length, &need);
    job->is_histogram = false;
    if (need == NEED_START)
        reduction_start(&job->reduction, series, grid);
    else if (need == NEED_RENEWAL)
        reduction_renew(&job->reduction, series);
    return &job->reduction;
}

const struct histogram *downsample_cache_histogram(struct downsample_cache *cache,
                                                   const struct series *series,
                                                   const struct bar_range *range)
{
    enum need need;
    struct job *job = claim(cache, series, subject_of(series, range, sizeof *range),
                            series->contents.buffer->count, &need);
    job->is_histogram = true;
    if (need == NEED_START)
        histogram_start(&job->histogram, series, range);
    else if (need == NEED_RENEWAL)
        histogram_renew(&job->histogram, series);
    return &job->histogram;
}

static bool is_waiting(const struct downsample_cache *cache, const struct job *job)
{
    return job->subject && job->frame == cache->frame && !job->is_done;
}

/* Jobs take turns, so that an image's channels keep in step. Returns whether more is left of those
 * up to the size `most`. */
static bool work_for(struct downsample_cache *cache, int64_t ns, size_t most)
{
    int64_t deadline = clock_now() + ns;
    bool has_more;
    do {
        has_more = false;
        for (struct job *job = cache->jobs; job < cache->jobs + JOBS; job++) {
            if (!is_waiting(cache, job) || job->size > most)
                continue;
            job->is_done = job->is_histogram ? histogram_advance(&job->histogram, EFFORT)
                                             : reduction_advance(&job->reduction, EFFORT);
            has_more |= !job->is_done;
        }
    } while (has_more && clock_now() < deadline);
    return has_more;
}

void downsample_cache_hurry(struct downsample_cache *cache)
{
    work_for(cache, SECOND, TINY);
    work_for(cache, 2 * MILLISECOND, SMALL);
}

bool downsample_cache_work(struct downsample_cache *cache, uint64_t outcome)
{
    return outcome == cache->outcome && work_for(cache, SLICE, SIZE_MAX);
}

double downsample_cache_progress(const struct downsample_cache *cache)
{
    double done = 0;
    double all = 0;
    for (const struct job *job = cache->jobs; job < cache->jobs + JOBS; job++) {
        if (!job->subject || job->frame != cache->frame)
            continue;
        all += (double)job->size;
        done += (double)job->size * (job->is_histogram ? histogram_progress(&job->histogram)
                                                       : reduction_progress(&job->reduction));
    }
    return all > 0 ? done / all : 1;
}
