/* Writes a runner's last run into a folder, as a stand-alone C program. */
#ifndef CLEXPLORE_EXPORT_EXPORT_H
#define CLEXPLORE_EXPORT_EXPORT_H

#include "engine/run/runner.h"

/* Whether `folder` is new or empty. Worth asking before a run; export_write asks again. */
bool export_check_folder(const char *folder, struct findings *findings);

/* Whether the last attempt gave buffers, and no error other than values that were not expected. */
bool export_is_possible(const struct runner *runner);

/* Launches nothing. `files` gets the paths that were written, which live in `pool`. After a failure
 * there is an error in `findings`, and all is as it was before. */
bool export_write(struct pool *pool, const struct runner *runner, const char *folder,
                  struct strings *files, struct findings *findings);

#endif
