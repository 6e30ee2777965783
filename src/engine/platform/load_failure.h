/* The command that mends a driver whose library the dynamic linker cannot load. */
#ifndef CLEXPLORE_PLATFORM_LOAD_FAILURE_H
#define CLEXPLORE_PLATFORM_LOAD_FAILURE_H

#include "engine/platform/drivers.h"

/* `failure` is what the linker said. NULL if no command is known. */
const char *load_failure_fix(struct pool *pool, const struct drivers *drivers,
                             const struct driver *driver, const char *failure);

#endif
