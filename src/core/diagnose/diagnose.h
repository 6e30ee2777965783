/* Findings about what a run did: out-of-bounds accesses, wrong values, and values that stopped
 * being numbers. */
#ifndef CLEXPLORE_DIAGNOSE_DIAGNOSE_H
#define CLEXPLORE_DIAGNOSE_DIAGNOSE_H

#include "core/clc/outline.h"
#include "core/opencl/source.h"
#include "core/plan/result.h"

struct finished_run {
    const struct source *source;
    const struct plan *plan;
    const struct result *result;
    const char *memory;
    const struct outline *outline;
    const struct recording *recording; /* NULL unless the recorder watched it */
    const char *build_log;             /* with a recording */
};

/* The element that a byte offset from a buffer's start falls into. */
int64_t out_of_bounds_index(const struct plan_buffer *buffer, int64_t offset);
struct place out_of_bounds_place(const struct finished_run *run,
                                 const struct out_of_bounds *access);

void diagnose_bounds(const struct finished_run *run, struct findings *findings);
void diagnose_contents(const struct finished_run *run, struct findings *findings);

#endif
