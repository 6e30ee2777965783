/* The tables of a recording: the plugin's, which describe the program, and the plan's buffers. */
#ifndef CLEXPLORE_WORKER_RECORDER_TABLES_H
#define CLEXPLORE_WORKER_RECORDER_TABLES_H

#include "core/recording/events.h"

/* The buffers are the last regions. It shares rows and texts with `program`. `addresses` are those
 * of the step's arguments. */
struct recording recorder_tables(const struct recording *program, const struct plan *plan,
                                 const struct plan_step *step, const uint64_t *addresses);

#endif
