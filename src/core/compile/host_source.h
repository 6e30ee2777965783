/* The OpenCL C that a C, C++ or Python file holds in its strings. */
#ifndef CLEXPLORE_COMPILE_HOST_SOURCE_H
#define CLEXPLORE_COMPILE_HOST_SOURCE_H

#include "core/experiment/experiment.h"
#include "core/opencl/source.h"

/* Sets the file's `held` and `marks`, in `pool`, unless it is OpenCL C itself. `experiment` is NULL
 * for a header, which is opened in this way only if it is nothing but raw strings. */
void host_source_read(struct pool *pool, struct source_file *file,
                      const struct experiment *experiment, struct findings *findings);

#endif
