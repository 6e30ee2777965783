/* Names that people bring from C, CUDA and GLSL, and what OpenCL C has in their place. */
#ifndef CLEXPLORE_COMPILE_FOREIGN_H
#define CLEXPLORE_COMPILE_FOREIGN_H

#include "core/compile/line_edit.h"

bool foreign_is_known(const char *name);

/* The fix for a `name` that the compiler does not know, or NULL if it is from none of those
 * languages. It translates each name of the line that `log` complains about. */
const char *foreign_fix(struct line_edit *edit, const char *name, const char *log);

#endif
