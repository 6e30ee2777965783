/* Which sizes are a buffer's width and height, where its index shows that. With `r < M`, the index
 * of `A[r * K + k]` says that A has M rows of K. */
#ifndef CLEXPLORE_CLC_INDEX_SHAPE_H
#define CLEXPLORE_CLC_INDEX_SHAPE_H

#include "core/clc/outline.h"
#include "core/opencl/program.h"

/* An integer argument, a dimension of the range, or both where the one limits the other. */
struct index_extent {
    const char *argument; /* or NULL */
    int axis;             /* or negative */
};

struct index_shape {
    unsigned count;               /* 0 where the indices do not tell */
    struct index_extent items[2]; /* the width first */
    int column_axis;              /* the id that runs along a row; or negative */
};

struct index_shape index_shape_of(const struct outline *outline, const struct kernel *kernel,
                                  const char *buffer);

#endif
