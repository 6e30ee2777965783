/* One runner's last attempt, as text and as JSON. */
#ifndef CLEXPLORE_CLI_RUN_REPORT_H
#define CLEXPLORE_CLI_RUN_REPORT_H

#include "cli/console.h"

void run_report_text(struct console *console, const struct runner *runner);
/* All keys but "findings". Those may be more than the runner's, and decide "ok". */
json_t *run_report_json(struct console *console, const struct runner *runner,
                        const struct findings *findings);

/* Their parts that are given only on request: one group's writes, and the host's calls. */
void run_extras_text(const struct options *options, const struct runner *runner);
void run_extras_json(const struct options *options, const struct runner *runner, json_t *report);

#endif
