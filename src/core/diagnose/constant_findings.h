/* Mistakes in what the compiler works out itself, and so no work-item computes: `5 / 9 * x` where x
 * is a float, and `N * N` that overflows. The first is found in the text, and the second in the
 * build log. The recording tells whether the line has code, and whether it has real numbers. */
#ifndef CLEXPLORE_DIAGNOSE_CONSTANT_FINDINGS_H
#define CLEXPLORE_DIAGNOSE_CONSTANT_FINDINGS_H

#include "core/diagnose/diagnose.h"

void diagnose_constants(const struct finished_run *run, struct findings *findings);

#endif
