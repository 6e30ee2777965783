/* How large the problem is, from the sizes that the user set. All guesses follow from that. */
#ifndef CLEXPLORE_RESOLVE_PROBLEM_SIZE_H
#define CLEXPLORE_RESOLVE_PROBLEM_SIZE_H

#include "core/resolve/resolver.h"

void problem_size_find(struct resolver *resolver);

/* What an integer argument is, or must be for the buffers that are set; 0 if nothing tells. */
size_t problem_size_of_argument(const struct resolver *resolver, const char *name);

/* The shape that a buffer's indices and the known sizes give it; rank 0 if they do not tell. */
struct shape problem_size_of_buffer(const struct resolver *resolver,
                                    const struct buffer_facts *facts);

/* The side of a square or cube of `count` elements, rounded down. */
size_t whole_root(size_t count, unsigned rank);

#endif
