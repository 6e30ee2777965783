/* Fills in the patterns of kernels/export/. In a pattern,
 *
 *     @NAME@              stands for the first value with that name, or for nothing
 *     @insert NAME        is a line that stands for a value of whole lines
 *     @if NAME … @end     has the lines between once, if there is such a value
 *     @for NAME … @end    has them once for each such value; names are looked up from it on
 *     @# …                is a comment
 *
 * A value is never searched for an @. Long lines are broken by c_lines, unless they are inserted.
 */
#ifndef CLEXPLORE_EXPORT_TEMPLATE_H
#define CLEXPLORE_EXPORT_TEMPLATE_H

#include "base/str.h"

struct template_values {
    struct pool *pool; /* also of the result */
    struct strings names, texts;
};

/* An empty text counts as no value. */
void template_add(struct template_values *values, const char *name, const char *text);
const char *template_fill(const struct template_values *values, const char *pattern);

#endif
