/* A real device tells the address of a stray access, not its line. The text has to suggest one. */
#ifndef CLEXPLORE_DIAGNOSE_SUSPECT_LINE_H
#define CLEXPLORE_DIAGNOSE_SUSPECT_LINE_H

#include "core/clc/outline.h"
#include "core/plan/result.h"

/* The line of the compiled text with the likeliest subscript for `stray`; 0 if there is none. */
unsigned suspect_line(const struct outline *outline, const struct plan *plan,
                      const struct out_of_bounds *access);

#endif
