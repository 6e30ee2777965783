/* Builds a recording by hand, for the tests of whatever reads one. The file is "k.cl", and function
 * 0 is the kernel "k". Rows may be changed directly, as in `recording.sites[site].loop = loop`. */
#ifndef CLEXPLORE_TESTS_MADE_UP_H
#define CLEXPLORE_TESTS_MADE_UP_H

#include "core/recording/events.h"

/* A 1-D launch with DETAIL_VALUES, and no group yet. recording_free frees it. */
struct recording made_up_recording(size_t global, size_t local);

uint32_t made_up_function(struct recording *recording, const char *name, unsigned line);
/* An array of `count` scalars, or with a count of 0 a single one. */
uint32_t made_up_region(struct recording *recording, const char *name, enum space space,
                        enum scalar scalar, size_t count);
/* In the kernel, and in no loop. Make sites in the order of the code. */
uint32_t made_up_site(struct recording *recording, enum event_kind kind, unsigned line);
void made_up_input(struct recording *recording, uint32_t site, uint32_t input);
/* Also makes the site of its EVENT_ROUND, which is `loops[loop].site`. */
uint32_t made_up_loop(struct recording *recording, uint32_t parent, unsigned line);

/* The events that follow belong to this group. */
void made_up_group(struct recording *recording, size_t number);
/* These give an event of the site's kind, which is valid until the next one is made. */
struct event *made_up_event(struct recording *recording, size_t item, uint32_t site);
struct event *made_up_access(struct recording *recording, size_t item, uint32_t site,
                             uint32_t region, int64_t index, struct number value);

#endif
