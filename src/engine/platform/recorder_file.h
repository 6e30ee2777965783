/* The recorder is a file beside the worker. A build that lacked its headers has none. */
#ifndef CLEXPLORE_PLATFORM_RECORDER_FILE_H
#define CLEXPLORE_PLATFORM_RECORDER_FILE_H

#include "base/finding.h"

/* NULL if it is not there. */
const char *recorder_file(struct pool *pool);
/* For the doctor. */
const char *recorder_file_text(struct pool *pool);
/* How to get it. */
const char *recorder_file_fix(struct pool *pool);

/* False, with an error that names the packages to install, if this build has no recorder. */
bool recorder_is_installed(struct findings *findings);

#endif
