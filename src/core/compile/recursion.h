/* OpenCL C forbids recursion, but compilers take it, and then they or the kernel may crash. */
#ifndef CLEXPLORE_COMPILE_RECURSION_H
#define CLEXPLORE_COMPILE_RECURSION_H

#include "core/clc/outline.h"
#include "core/opencl/source.h"

/* Adds a warning for the first function that calls itself, also through others. */
void recursion_report(const struct source *source, const struct outline *outline,
                      struct findings *findings);

#endif
