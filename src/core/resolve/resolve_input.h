/* What an experiment is resolved against. The caller owns all of it. */
#ifndef CLEXPLORE_RESOLVE_RESOLVE_INPUT_H
#define CLEXPLORE_RESOLVE_RESOLVE_INPUT_H

#include "core/clc/outline.h"
#include "core/experiment/experiment.h"
#include "core/opencl/device.h"
#include "core/opencl/source.h"

/* A guessed buffer that a run has shown to need more elements. */
struct growth {
    const char *buffer;
    size_t count;
};

/* Finds the shape of a data file as elements of `type`. It has rank 0 if the file is bad. */
typedef struct shape data_measure(void *context, const char *path, const struct type *type,
                                  struct findings *findings);

struct resolve_input {
    const struct experiment *experiment;
    const struct source *source;
    const struct outline *outline;
    const struct program *program;
    const struct device *device;
    const struct devices *devices; /* to name one that has what this one lacks */
    uint64_t host_memory;          /* free bytes on this machine; 0 if not known */
    const struct growth *growths;
    size_t growth_count;
    data_measure *measure;
    void *measure_context;
    struct data_facts (*file_facts)(const char *path); /* may be NULL */
    bool tolerate_unused;   /* a setting that nothing takes is a warning, not an error */
    bool suits_all_devices; /* a guessed local size is one that each of `devices` takes */
};

#endif
