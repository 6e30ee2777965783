/* The fix for one message of the compiler. It is given only where the message and the line that it
 * points to agree on the cause. */
#ifndef CLEXPLORE_COMPILE_ADVICE_H
#define CLEXPLORE_COMPILE_ADVICE_H

#include "core/compile/build.h"

/* Gives the latest finding its fix, if one is known. `line` counts in the source's whole text. */
void advice_give(const struct build *build, unsigned line, struct findings *findings);

#endif
