/* One pass in Chrome's trace format, which Perfetto and chrome://tracing open. */
#ifndef CLEXPLORE_DATAFILE_TRACE_H
#define CLEXPLORE_DATAFILE_TRACE_H

#include "core/plan/result.h"

bool trace_write(const char *path, const char *device, const struct plan *plan,
                 const struct result *result, struct findings *findings);

#endif
