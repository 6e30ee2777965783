/* A profile, as text and as JSON. */
#ifndef CLEXPLORE_CLI_PROFILE_REPORT_H
#define CLEXPLORE_CLI_PROFILE_REPORT_H

#include "cli/console.h"
#include "core/profile/profile.h"

void profile_report_text(struct pool *pool, const struct profile *profile);
/* The totals of both, the lines that differ, and the advice for `other`. */
void profile_report_comparison(struct pool *pool, const struct profile *profile,
                               const struct profile *other, const char *other_name);
/* Draws the worst request of each access on that line. False if no step has one. */
bool profile_report_requests(struct pool *pool, const struct profile *profile, unsigned line);

/* The array of its steps. */
json_t *profile_json(const struct profile *profile);

#endif
