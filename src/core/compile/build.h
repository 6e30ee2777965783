/* One build, as the parts that read the compiler's messages see it. */
#ifndef CLEXPLORE_COMPILE_BUILD_H
#define CLEXPLORE_COMPILE_BUILD_H

#include "base/units.h"
#include "core/clc/outline.h"
#include "core/opencl/device.h"
#include "core/opencl/program.h"
#include "core/opencl/source.h"

#define HALF_FIX                                                                                   \
    "vload_half and vstore_half work on every device: they keep halves in memory, and you "        \
    "compute in float"

struct build {
    const struct source *source;
    const struct outline *outline;
    const struct program *program;
    const struct device *device;
    const struct devices *devices;
};

/* The name that a message of the compiler calls unknown; empty for any other, and for NULL. */
struct label build_unknown_name(const char *quote);

#endif
