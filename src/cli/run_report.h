/* One runner's last attempt, as text and as JSON. `printed` names the buffers to show in full. */
#ifndef CLEXPLORE_CLI_RUN_REPORT_H
#define CLEXPLORE_CLI_RUN_REPORT_H

#include "cli/console.h"

void run_report_text(const struct runner *runner, const struct strings *printed);

/* All keys but "ok" and "findings", which depend on more than this runner. */
json_t *run_report_json(const struct runner *runner, const struct strings *printed);

#endif
