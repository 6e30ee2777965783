/* A piece of a recorded region, such as `tile[3]`, `sum` or `p.position.x`: its name, its parts,
 * and its bytes as text. Texts and arrays are allocated from the pool that is given. */
#ifndef CLEXPLORE_DEBUGGER_CELL_H
#define CLEXPLORE_DEBUGGER_CELL_H

#include "core/recording/events.h"

/* A text shows no more of a value than this. */
enum { CELL_TEXT_BYTES = 256 };

struct cell {
    uint32_t region; /* RECORDED_NONE behind a wild pointer */
    int64_t offset;  /* in bytes; it may lie outside the region */
    size_t size;
};

struct cells {
    struct cell *items;
    size_t count;
};

/* What a cell holds. */
struct cell_value {
    struct cell cell;
    const unsigned char *bytes; /* NULL if it has no value at all */
    const bool *is_set;         /* for each byte; NULL if all are */
};

struct cell cell_of_region(const struct recording *recording, uint32_t region);
/* Of a read or a write. */
struct cell cell_of_event(const struct event *event);
struct cell_value cell_value_of_event(const struct recording *recording, const struct event *event);

/* Elements are counted through all dimensions: in `float m[4][8]`, m[1][2] is element 10. */
size_t cell_element_count(const struct recording *recording, uint32_t region);
struct cell cell_of_element(const struct recording *recording, uint32_t region, int64_t index);
int64_t cell_element_index(const struct recording *recording, struct cell cell);
/* The elements in a row of an array of arrays; else 0. */
size_t cell_row_length(const struct recording *recording, uint32_t region);
/* The region of a buffer of the plan; or RECORDED_NONE. */
uint32_t cell_region_of_buffer(const struct recording *recording, size_t buffer);

bool cell_is_inside(const struct recording *recording, struct cell cell);
bool cell_overlaps(struct cell a, struct cell b);

/* "sum", "m[1][2]", "p[3].position.x", or "in[4..7]" for several elements. */
const char *cell_name(struct pool *pool, const struct recording *recording, struct cell cell);
/* "float4", "int[8]", "__global float *" */
const char *cell_type_name(struct pool *pool, const struct recording *recording, struct cell cell);
/* The first `most` of its elements, fields or lanes. A scalar and a pointer have none. */
struct cells cell_parts(struct pool *pool, const struct recording *recording, struct cell cell,
                        size_t most);

/* "3", "(1, 2)", "{id 1, mass 2.5}", "[1, 2, ?, …]" or "in + 16". What is not set is "?". */
const char *cell_text(struct pool *pool, const struct recording *recording,
                      struct cell_value value);

/* A scalar or a pointer inside a cell. */
struct cell_leaf {
    size_t offset; /* from the cell's start */
    const struct recorded_type *type;
};

struct cell_leaves {
    struct cell_leaf *items;
    size_t count;
};

/* The first `most`, in the order of their declaration. */
struct cell_leaves cell_leaves(struct pool *pool, const struct recording *recording,
                               struct cell cell, size_t most);
/* False for a pointer, and if it is not set. */
bool cell_leaf_number(struct cell_value value, struct cell_leaf leaf, struct number *out);
const char *cell_leaf_text(struct pool *pool, const struct recording *recording,
                           struct cell_value value, struct cell_leaf leaf);

#endif
