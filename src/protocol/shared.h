/* The memory that buffer contents travel in. It has no name, so nothing can be left behind, and it
 * outlives the worker that filled it. */
#ifndef CLEXPLORE_PROTOCOL_SHARED_H
#define CLEXPLORE_PROTOCOL_SHARED_H

#include <stdbool.h>
#include <stddef.h>

struct shared {
    char *bytes; /* NULL if nothing is mapped */
    size_t size;
};

/* Makes zeroed memory and maps it for reading. Returns the descriptor to send, or -1 with errno. */
int shared_create(struct shared *shared, size_t size);

/* Maps the received memory for writing, and closes `fd`. */
bool shared_attach(struct shared *shared, int fd, size_t size);
void shared_release(struct shared *shared);

#endif
