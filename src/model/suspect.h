/* A real device tells the address of a stray access, not its line. The text has to suggest one. */
#ifndef CLEXPLORE_MODEL_SUSPECT_H
#define CLEXPLORE_MODEL_SUSPECT_H

#include "model/outline.h"
#include "model/result.h"

/* The line of the compiled text with the likeliest subscript for `stray`; 0 if there is none. */
unsigned suspect_line(const struct outline *outline, const struct plan *plan,
                      const struct stray *stray);

#endif
