/* Warns of `5 / 9 * x`, where x is a float. The compiler works out such a quotient itself, so it is
 * found in the text. The recording tells whether it then meets a real number. */
#ifndef CLEXPLORE_DIAGNOSE_WHOLE_DIVISION_H
#define CLEXPLORE_DIAGNOSE_WHOLE_DIVISION_H

#include "core/diagnose/diagnose.h"

void diagnose_whole_divisions(const struct finished_run *run, struct findings *findings);

#endif
