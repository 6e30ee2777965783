/* Gets what the device's compiler makes of an experiment's source. It launches none of its kernels.
 */
#ifndef CLEXPLORE_JOBS_DISASSEMBLY_H
#define CLEXPLORE_JOBS_DISASSEMBLY_H

#include "core/assembly/assembly.h"
#include "core/assembly/registers.h"
#include "engine/jobs/tool.h"
#include "engine/run/runner.h"

struct kernel_registers {
    const char *kernel;
    struct register_use use;
};

struct disassembly {
    struct job job;
    struct experiment experiment;
    struct run_options options;
    struct runner *planner; /* the usual build, which tells the kernels and their local sizes */
    struct runner *builder; /* the build with source lines, whose binary is read */
    struct plan plan;
    struct binary_parts parts;
    size_t part, attempt; /* what the tool is working on */
    struct tool *tool;

    /* Once it has finished. */
    struct assembly *listings;
    size_t listing_count;
    struct kernel_registers *kernels; /* of the steps, if the driver tells their registers */
    size_t kernel_count;
};

extern const struct job_type disassembly_type;
struct disassembly *disassembly_start(struct job_owner owner, const struct device *device,
                                      const struct experiment *experiment,
                                      const struct run_options *options);

/* "add: 12 registers for each work-item, no spills" */
const char *kernel_registers_text(struct pool *pool, const struct kernel_registers *kernel);

#endif
