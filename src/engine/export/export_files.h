/* A finished run as the files of a stand-alone C program that does the same. */
#ifndef CLEXPLORE_EXPORT_EXPORT_FILES_H
#define CLEXPLORE_EXPORT_EXPORT_FILES_H

#include "core/experiment/experiment.h"
#include "core/opencl/device.h"
#include "core/opencl/source.h"
#include "core/plan/plan.h"

struct export_input {
    const struct experiment *experiment;
    const struct source *source;
    const struct program *program;
    const struct device *device;
    const struct plan *plan;
    const char *memory;        /* the run's shared memory */
    const bool *reads_as_text; /* for each buffer, whether to print it as a string */
};

struct export_file {
    const char *name; /* relative to the program's folder */
    const void *bytes;
    size_t length;
};

struct export_files {
    struct export_file *items;
    size_t count;
};

/* The files live in `pool`, except that large data points into the input's memory. */
struct export_files export_compose(struct pool *pool, const struct export_input *input,
                                   struct findings *findings);

#endif
