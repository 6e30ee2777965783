/* The data files of a capture. Each is named after its contents, so equal data is stored once. */
#ifndef CLEXPLORE_CAPTURE_DATA_STORE_H
#define CLEXPLORE_CAPTURE_DATA_STORE_H

#include "base/str.h"

/* A file of the layer's, and where its bytes lie in the whole. */
struct data_piece {
    const char *path;
    size_t offset, size;
};

/* Stores `size` bytes under `folder`/data. What no piece covers is 0. Gives the file's name from
 * `folder` on. Returns NULL, or else why it cannot. */
const char *data_store_add(struct pool *pool, const char *folder, const struct data_piece *pieces,
                           size_t count, size_t size, const char **name);

#endif
