/* The shapes of data files. The Launch pane resolves at every key, so a file is read again only
 * when it has changed. */
#ifndef CLEXPLORE_RUN_FILE_SHAPES_H
#define CLEXPLORE_RUN_FILE_SHAPES_H

#include "core/resolve/resolve.h"

/* A zeroed one is empty. */
struct file_shapes {
    struct pool pool;
    struct measured_file *files;
    size_t count;
};

/* Its context is a struct file_shapes. */
data_measure file_shapes_measure;
void file_shapes_free(struct file_shapes *shapes);

#endif
