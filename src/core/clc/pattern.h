/* Pieces of OpenCL C to look for in a source, as in `tile[...] = | barrier(`. They are compared
 * token by token with the preprocessed functions, so blanks and comments do not count.
 *
 * `|` parts alternatives. `...` stands for any tokens: up to the closing bracket where the pattern
 * has opened one, and else within the statement. */
#ifndef CLEXPLORE_CLC_PATTERN_H
#define CLEXPLORE_CLC_PATTERN_H

#include "core/clc/outline.h"

struct pattern {
    struct strings *alternatives; /* each a list of tokens */
    size_t count;
};

/* Returns NULL, or else what is wrong with the text. */
const char *pattern_parse(struct pool *pool, const char *text, struct pattern *out);

/* The line, in the compiled text, of the first match inside a function; 0 if there is none. */
unsigned pattern_find(const struct pattern *pattern, const struct outline *outline);

#endif
