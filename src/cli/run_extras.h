/* What `run` reports only on request: one group's writes, and the host's calls. */
#ifndef CLEXPLORE_CLI_RUN_EXTRAS_H
#define CLEXPLORE_CLI_RUN_EXTRAS_H

#include "cli/console.h"

void run_extras_text(const struct options *options, const struct runner *runner);
/* Adds its keys to `report`, and returns that. */
json_t *run_extras_json(const struct options *options, const struct runner *runner, json_t *report);

#endif
