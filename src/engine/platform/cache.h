/* PoCL builds in a cache folder. Without one it has no device, and on a full disk its builds fail
 * with words that blame the kernel. */
#ifndef CLEXPLORE_PLATFORM_CACHE_H
#define CLEXPLORE_PLATFORM_CACHE_H

#include "core/opencl/device.h"

#define CACHE_FIX "export POCL_CACHE_DIR=\"$(mktemp -d)\""

/* A sentence on why the driver cannot use its cache; NULL if it can, or has none. */
const char *cache_problem(struct pool *pool, const struct driver *driver);

#endif
