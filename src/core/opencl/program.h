/* What a device's compiler made of a source: the log, and each kernel's real signature. */
#ifndef CLEXPLORE_OPENCL_PROGRAM_H
#define CLEXPLORE_OPENCL_PROGRAM_H

#include "core/opencl/calls.h"
#include "core/value/type.h"

/* What PoCL puts before the name of each built-in function, wherever that name is used. */
#define POCL_PREFIX "_cl_"

#define LOCAL_MEMORY_FIX                                                                           \
    "make the __local arrays smaller: they need to hold only the data of one work-group"

enum argument_kind {
    ARGUMENT_VALUE,
    ARGUMENT_SAMPLER,
    ARGUMENT_UNSUPPORTED,
    ARGUMENT_LOCAL, /* this and the later kinds take a buffer */
    ARGUMENT_GLOBAL,
    ARGUMENT_CONSTANT,
    ARGUMENT_IMAGE2D,
    ARGUMENT_IMAGE3D,
    ARGUMENT_KIND_COUNT
};

struct argument {
    const char *name;
    const char *declared; /* the type as the source names it, without the * of a pointer */
    enum argument_kind kind;
    bool read_only, write_only;
    struct type type; /* of the value, or of an element */
};

struct kernel {
    const char *name; /* as the compiler knows it; see kernel_shown_name */
    struct argument *arguments;
    size_t argument_count;
    size_t group_limit, preferred_multiple;
    size_t required_group[3]; /* zeros if it requires none */
    uint64_t local_bytes, private_bytes;
    bool private_is_constant; /* the driver gives the same private_bytes for every kernel */
};

struct program {
    struct pool pool;
    int32_t status; /* OpenCL's, of the call that failed */
    const char *failed_call;
    const char *log;
    const char *macros; /* the compiler's own, as `preprocess` takes them */
    const void *binary; /* only if the build request asked for it */
    size_t binary_size;
    bool allows_uneven_groups;
    uint64_t build_ns;
    struct calls calls;     /* from the platforms on */
    struct kernel *kernels; /* in the order of the source */
    size_t kernel_count;
};

static inline bool argument_takes_buffer(enum argument_kind kind)
{
    return kind >= ARGUMENT_LOCAL;
}

static inline bool argument_is_image(enum argument_kind kind)
{
    return kind >= ARGUMENT_IMAGE2D;
}

/* A vector of integers counts too, and a struct that starts with one. */
static inline bool argument_is_integer(const struct argument *argument)
{
    return argument->kind == ARGUMENT_VALUE && argument->type.component_count &&
           !scalars[argument->type.components[0].scalar].is_real;
}

/* The name that the user wrote. */
const char *kernel_shown_name(const char *name);
const struct kernel *program_kernel(const struct program *program, const char *shown_name);
struct strings program_kernel_names(struct pool *pool, const struct program *program);
/* "groups up to 1024, best in multiples of 32; local 0 bytes, private 16 bytes" */
const char *kernel_limits_text(struct pool *pool, const struct kernel *kernel);
/* How many dimensions its required group size needs. */
unsigned kernel_required_rank(const struct kernel *kernel);
void program_free(struct program *program);

#endif
