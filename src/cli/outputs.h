/* The files that `run` writes: none may replace another of them, or lose an input of the run. */
#ifndef CLEXPLORE_CLI_OUTPUTS_H
#define CLEXPLORE_CLI_OUTPUTS_H

#include "cli/console.h"

/* Checks --dump, --trace and --save before anything runs. False after a finding. */
bool outputs_check(struct console *console);

/* Whether that option may write `path` now. A data file that --dump replaces is first backed up. */
bool outputs_make_way(struct console *console, const struct runner *runner, enum option_id option,
                      const char *path);

#endif
