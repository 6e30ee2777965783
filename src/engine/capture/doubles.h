/* Recognises doubles in memory that a kernel reads as floats: NumPy's default type, unconverted. */
#ifndef CLEXPLORE_CAPTURE_DOUBLES_H
#define CLEXPLORE_CAPTURE_DOUBLES_H

#include <stdbool.h>
#include <stddef.h>

/* True only where the bytes make sense as doubles, and none as floats. `example` is then the index
 * of a double that shows it. */
bool doubles_seem_to_fill(const void *bytes, size_t size, size_t *example);

#endif
