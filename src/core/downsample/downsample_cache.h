/* Keeps the reductions and tallies that pictures are drawn from, and works on them between frames,
 * so that no buffer is large enough to delay a key. */
#ifndef CLEXPLORE_DOWNSAMPLE_DOWNSAMPLE_CACHE_H
#define CLEXPLORE_DOWNSAMPLE_DOWNSAMPLE_CACHE_H

#include "core/downsample/histogram.h"
#include "core/downsample/reduce.h"

struct survey;

struct survey *survey_create(void);
void survey_free(struct survey *survey); /* NULL is allowed */

/* `outcome` tells the values of one run from those of all others. Work goes on only for what is
 * asked for again after this. */
void survey_begin_frame(struct survey *survey, uint64_t outcome);

/* Each may give an estimate, and lasts until the next frame. */
const struct reduction *survey_reduce(struct survey *survey, const struct series *series,
                                      const struct grid *grid);
const struct tally *survey_tally(struct survey *survey, const struct series *series,
                                 const struct bar_range *range);

/* For a draw: spends a moment on what was asked for, which is enough for all that is small. */
void survey_hurry(struct survey *survey);

/* Works for a short slice of time, and returns whether more is left. Does nothing if `outcome` is
 * not the frame's, whose memory may be gone. */
bool survey_work(struct survey *survey, uint64_t outcome);

/* From 0 to 1, when all is exact. */
double survey_progress(const struct survey *survey);

#endif
