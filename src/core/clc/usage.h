/* What a kernel's text does with its ids and arguments: what guesses are based on.
 *
 * A rank counts the sizes that are multiplied: an id has rank 1 and `row * n + col` rank 2. */
#ifndef CLEXPLORE_CLC_USAGE_H
#define CLEXPLORE_CLC_USAGE_H

#include "core/clc/outline.h"
#include "core/opencl/program.h"

/* What an integer is for, as far as its name tells. */
enum role {
    ROLE_UNKNOWN,
    ROLE_SIZE,
    ROLE_OFFSET,
    ROLE_STEP,
    ROLE_ITERATIONS,
    ROLE_RADIUS,
    ROLE_BLOCK
};

enum { NO_AXIS = -1 };

struct argument_usage {
    enum role role; /* of an integer */
    int axis;       /* the dimension that a size limits */
    unsigned rank;  /* of a size, or of a buffer's indices */
    bool is_read, is_written;
    size_t stride, local_stride;    /* 3 for `rgb[3 * id]`, with a global and with a local id */
    bool is_passed_on;              /* the pointer itself is used, so there may be other accesses */
    bool follows_id;                /* an index comes from a work-item's id */
    bool has_free_index;            /* an index is no constant */
    size_t constant_reach;          /* one more than the largest constant index */
    unsigned read_line, write_line; /* of the first of each, in the compiled text */
    char pixel;                     /* how an image is accessed: 'f', 'i' or 'u' */
};

struct usage {
    unsigned dimensions; /* one more than the highest that is asked for */
    unsigned dimension_line;
    unsigned id_rank;   /* 2 where one id runs over width * height */
    bool asks_any_axis; /* by a variable, or through the linear id */
    bool splits_id;     /* as in `id / width`, where the size is no limit */
    bool uses_groups;   /* barriers, local ids or __local data */
    size_t tile[2];     /* the extents of the first __local array; 0 where it has none */
    struct argument_usage *arguments;
};

struct access {
    bool reads, writes;
};

/* What is done to the element in `name[…]`, where the name is the token `at`. */
struct access usage_access(const struct tokens *tokens, size_t at);

/* The dimension that a call such as get_global_id(1) asks for, if that is a constant. */
int usage_asked_axis(const struct tokens *tokens, size_t at);

enum role role_of_name(const char *name);
int axis_of_name(const char *name);

struct usage usage_scan(struct pool *pool, const struct outline *outline,
                        const struct kernel *kernel);

#endif
