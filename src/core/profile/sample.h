/* Which work-groups stand for a launch that is too large to simulate. */
#ifndef CLEXPLORE_PROFILE_SAMPLE_H
#define CLEXPLORE_PROFILE_SAMPLE_H

#include <stddef.h>

/* The number of the group to simulate in place `turn`, after `first`. The first `groups` turns give
 * each group once. However many are taken, they are spread over the whole range, and not in one
 * column. */
size_t sample_group(size_t groups, size_t first, size_t turn);

#endif
