/* The barriers of a function, as its text shows them. Advice on a race or a divergent barrier
 * rests on these, so that it never asks for a barrier where one stands. */
#ifndef CLEXPLORE_DIAGNOSE_BARRIERS_H
#define CLEXPLORE_DIAGNOSE_BARRIERS_H

#include "core/clc/outline.h"

enum fence { FENCE_LOCAL = 1, FENCE_GLOBAL = 2 };

struct barrier {
    unsigned line;
    unsigned fences; /* both, where the text does not show which */
    unsigned depth;  /* how many conditions and loops stand around it */
    bool is_in_branch, is_in_loop, follows_return;
};

struct barriers {
    struct barrier *items;
    size_t count;
    bool is_one_function;        /* if not, there are no items */
    unsigned loop_from, loop_to; /* the outermost loop around both lines; or 0 */
};

/* Those of the function that holds both lines. */
struct barriers barriers_around(struct pool *pool, const struct outline *outline, unsigned line,
                                unsigned other_line);

/* The first on the lines [from, to] that has the fence, or with 0 the first at all; or NULL. */
const struct barrier *barriers_find(const struct barriers *barriers, unsigned from, unsigned to,
                                    unsigned fence);

/* Oclgrind knows a barrier only by its instruction. So it cannot tell apart two calls of a helper
 * that holds one, nor two rounds of a loop. Returns the line of such a barrier or call under a
 * condition, or 0. */
unsigned barriers_find_ambiguous(const struct outline *outline);

#endif
