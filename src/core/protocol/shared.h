/* The memory that buffer contents travel in. It has no name, so nothing can be left behind, and it
 * outlives the worker that filled it. It is followed by zeros that are not shared, because reading
 * untouched shared memory allocates it, and reading those costs nothing. */
#ifndef CLEXPLORE_PROTOCOL_SHARED_H
#define CLEXPLORE_PROTOCOL_SHARED_H

#include "core/plan/plan.h"

struct shared {
    char *bytes; /* NULL if nothing is mapped */
    size_t size; /* with the zeros */
};

/* Makes zeroed memory and maps it for reading. Returns the descriptor to send, or -1 with errno. */
int shared_create(struct shared *shared, const struct plan *plan);
/* Maps the received memory for writing, and closes `fd`. */
bool shared_attach(struct shared *shared, int fd, const struct plan *plan);
/* Allocates a stretch that is about to be written, much faster than its page faults would. */
void shared_prepare(char *bytes, size_t size);
/* Likewise for any memory, in ordinary pages. False where the system cannot. */
bool shared_populate(char *bytes, size_t size);
void shared_release(struct shared *shared);

#endif
