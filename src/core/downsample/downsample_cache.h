/* Keeps the reductions and histograms that pictures are drawn from, and works on them between
 * frames, so that no buffer is large enough to delay a key. */
#ifndef CLEXPLORE_DOWNSAMPLE_DOWNSAMPLE_CACHE_H
#define CLEXPLORE_DOWNSAMPLE_DOWNSAMPLE_CACHE_H

#include "core/downsample/histogram.h"
#include "core/downsample/reduce.h"

struct downsample_cache;

struct downsample_cache *downsample_cache_create(void);
void downsample_cache_free(struct downsample_cache *cache); /* NULL is allowed */

/* `outcome` tells the values of one run from those of all others. Work goes on only for what is
 * asked for again after this. */
void downsample_cache_begin_frame(struct downsample_cache *cache, uint64_t outcome);

/* Each may give an estimate, and lasts until the next frame. */
const struct reduction *downsample_cache_reduce(struct downsample_cache *cache,
                                                const struct series *series,
                                                const struct grid *grid);
const struct histogram *downsample_cache_histogram(struct downsample_cache *cache,
                                                   const struct series *series,
                                                   const struct bar_range *range);

/* For a draw: spends a moment on what was asked for, which is enough for all that is small. */
void downsample_cache_hurry(struct downsample_cache *cache);

/* Works for a short slice of time, and returns whether more is left. Does nothing if `outcome` is
 * not the frame's, whose memory may be gone. */
bool downsample_cache_work(struct downsample_cache *cache, uint64_t outcome);

/* From 0 to 1, when all is exact. */
double downsample_cache_progress(const struct downsample_cache *cache);

#endif
