/* Buffers as data files. The name's suffix tells the format; an unknown one means raw bytes. */
#ifndef CLEXPLORE_DATAFILE_DATA_H
#define CLEXPLORE_DATAFILE_DATA_H

#include "base/finding.h"
#include "core/plan/plan.h"

/* Finds the shape, and with `into` also stores the elements, of which `capacity` fit there. */
bool data_read(const char *path, const struct type *type, void *into, size_t capacity,
               struct shape *shape, struct findings *findings);
/* `buffer` is one of the plan's, which tells whether it was made from a picture. */
bool data_write(const char *path, const struct plan *plan, const struct plan_buffer *buffer,
                const void *elements, struct findings *findings);

/* What a file's start and size tell, without reading all of it. */
struct data_facts {
    enum scalar scalar; /* the one that an .npy stores; SCALAR_COUNT if it tells none */
    size_t raw_bytes;   /* its size, unless its name or start shows a format; or 0 */
};

struct data_facts data_facts(const char *path);

#endif
