/* A plan's buffers: their types, sizes and contents. */
#ifndef CLEXPLORE_RESOLVE_BUFFERS_H
#define CLEXPLORE_RESOLVE_BUFFERS_H

#include "core/resolve/resolver.h"

void buffers_collect(struct resolver *resolver);
/* Gives them the counts that are known so far, for sizeof. The resolver must be quiet. */
void buffers_note_counts(struct resolver *resolver, bool with_guesses);
void buffers_resolve(struct resolver *resolver);

#endif
