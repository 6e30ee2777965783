/* A recording: what the work-items of some work-groups did in one launch, as plain data.
 *
 * The events are in the order of the simulation. It runs one work-group after another. Within a
 * group it runs one work-item after another, each up to its next barrier or its end. So the n-th
 * EVENT_BARRIER of all work-items are released together, even if they are different barriers.
 *
 * To put work-items side by side, follow each one's path: push at EVENT_CALL and at an EVENT_ROUND
 * of 0, count on at any other EVENT_ROUND, and pop at EVENT_RETURN and EVENT_LEAVE. Events with the
 * same site and the same path happen together on a GPU. On one path, sites run in the order of
 * their numbers, unless a `goto` jumps back.
 *
 * Whatever recording_is_valid has accepted needs no checks: every number that names a row of a
 * table does so, or is RECORDED_NONE where a comment allows that. */
#ifndef CLEXPLORE_RECORDING_EVENTS_H
#define CLEXPLORE_RECORDING_EVENTS_H

#include "base/finding.h"
#include "core/plan/plan.h"
#include "core/recording/order.h"

#define RECORDED_NONE UINT32_MAX

enum event_kind {
    EVENT_LINE,      /* it comes to this line. A `for` line comes once, and once after each round */
    EVENT_READ,      /* of `size` bytes at `offset` in `region`; of private memory: "values" */
    EVENT_WRITE,     /* likewise. A write to a private region with a name sets a variable */
    EVENT_OPERATION, /* see the site; its value is the result */
    EVENT_ARGUMENT,  /* "values": one for each argument, right before the EVENT_CALL */
    EVENT_CALL,      /* of a function of the source. Its private regions have no value now */
    EVENT_RETURN,    /* the last event in that function */
    EVENT_RESULT,    /* "values": the first back in the caller, which gets no new EVENT_LINE */
    EVENT_ROUND,     /* round number `offset` of the site's loop begins, with its condition */
    EVENT_LEAVE,     /* it has left the site's loop; one for each loop, before any return */
    EVENT_BARRIER,   /* it waits; `offset` has the fence flags. Also for wait_group_events */
    EVENT_UNDEFINED, /* right after the operation or read; `offset` is a row of `faults` */
    EVENT_END,       /* the work-item has finished */
    EVENT_KIND_COUNT
};

enum event_flag {
    EVENT_IS_ATOMIC = 1 << 0,  /* a read, and then a write unless a cmpxchg failed */
    EVENT_IS_OUTSIDE = 1 << 1, /* not wholly in the region: it has no value, and changed nothing */
    EVENT_IS_COPY = 1 << 2,    /* of an asynchronous copy. Work-item 0 gets all, after the wait */
    EVENT_HAS_VALUE = 1 << 3
};

struct event {
    uint32_t site;
    uint16_t item; /* the number in its group, with x running fastest */
    uint8_t kind;  /* an enum event_kind, and the same as its site's */
    uint8_t flags;
    uint32_t region; /* of a read or write; RECORDED_NONE for a wild pointer and other events */
    uint32_t size;   /* of the access or the value, in bytes */
    int64_t offset;
    uint64_t value; /* read it with event_value */
};

enum operation {
    OPERATION_NONE,
    OPERATION_ADD, /* also subtraction and negation */
    OPERATION_MULTIPLY,
    OPERATION_MULTIPLY_ADD, /* a * b + c in one expression, fma and mad */
    OPERATION_DIVIDE,       /* also the remainder */
    OPERATION_BITS,         /* also shifts */
    OPERATION_COMPARE,
    OPERATION_CONVERT, /* from or to a real type, or by convert_ */
    OPERATION_BUILTIN, /* any other built-in function, such as sqrt */
    OPERATION_QUERY,   /* get_global_id and its kin */
    OPERATION_COUNT
};

struct site_list {
    uint32_t *sites;
    size_t count;
};

/* A place in the compiled code that gives events of one kind. */
struct site {
    enum event_kind kind;
    const char *file;      /* the user's; NULL if there is no line */
    unsigned line, column; /* 0 if not known, as where a function's parameters are set */
    uint32_t function;
    uint32_t loop;   /* the innermost around it in its function; or RECORDED_NONE */
    uint32_t callee; /* of a call, an argument or a result; else RECORDED_NONE */
    enum operation operation;
    const char *name; /* "+", "<", "sqrt", "vload4", "atomic_add"; "" for a plain read or write */
    /* The type of its value, with 0 lanes if that is no number or vector. The compiled code does
     * not always know whether an integer has a sign: a region's type is surer. */
    enum scalar scalar;
    unsigned lanes;
    enum scalar operand; /* the type of an operation's first operand */
    /* The sites that its value is computed from, in the order of the operands; constants have none.
     * Take the work-item's latest event at each. If that is older than its previous event at this
     * site, it did not take part: it is the other side of a ?:, or another caller's argument. A
     * read has no inputs: its value comes from the last write there. */
    struct site_list inputs;
    struct site_list address_inputs; /* likewise, for the address of a read or write */
    double constant;                 /* its first operand that is a real constant; else NaN */
    unsigned text_line;              /* in the compiled text */
};

struct recorded_function {
    const char *name, *file;
    unsigned line;
};

struct recorded_loop {
    uint32_t parent;         /* an earlier loop, or RECORDED_NONE */
    uint32_t site;           /* of its EVENT_ROUND */
    unsigned last_text_line; /* of its body, in the compiled text; 0 if not known */
};

enum space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_IMAGE, SPACE_COUNT };

enum recorded_type_kind {
    RECORDED_OPAQUE, /* void, an image, a sampler or an event */
    RECORDED_SCALAR, /* a bool is a uchar, and an enum an int */
    RECORDED_VECTOR,
    RECORDED_ARRAY,
    RECORDED_STRUCT, /* or a union */
    RECORDED_POINTER,
    RECORDED_TYPE_KIND_COUNT
};

struct recorded_field {
    const char *name;
    uint32_t type;
    size_t offset;
};

/* The parts of a type lie within its size, and are earlier rows. Only a pointer's target may not.
 */
struct recorded_type {
    enum recorded_type_kind kind;
    const char *name; /* "int", "float4", "particle"; "" for an array or a pointer */
    size_t size;
    enum scalar scalar; /* of a scalar, or of a vector's lanes */
    uint32_t element;   /* of a vector or an array, or a pointer's target; else RECORDED_NONE */
    size_t count;       /* of those elements */
    enum space space;   /* that a pointer points into */
    struct recorded_field *fields;
    size_t field_count;
};

/* A buffer, an image or a variable. Each group has its own copy of a local one, and each work-item
 * of a private one. A kernel's arguments are private variables that are set first of all. */
struct region {
    const char *name; /* a buffer's as in the plan; "" for a temporary of the compiler's */
    enum space space;
    uint32_t type; /* of the whole, so an array for a buffer */
    size_t size;
    uint32_t buffer;     /* in the plan; or RECORDED_NONE */
    const void *initial; /* its contents before the launch; NULL for private and local memory */
    uint64_t address;    /* see recording_pointer */
    uint32_t function;   /* that declares it; or RECORDED_NONE */
    const char *file;    /* its scope: from its declaration to the last line of its block */
    unsigned first_line, last_line;
    bool is_parameter;
};

struct recorded_group {
    size_t number;  /* see groups_id */
    size_t size[3]; /* smaller than the local size for a last group that is cut short */
    size_t first_event, event_count;
    bool is_complete;
};

/* What the specification rules out for read_image and write_image. */
enum sampler_misuse {
    MISUSE_LINEAR_INTEGER_PIXELS,
    MISUSE_LINEAR_INTEGER_COORDINATES,
    MISUSE_NORMALIZED_INTEGER_COORDINATES,
    MISUSE_REPEAT_NOT_NORMALIZED,
    MISUSE_CHANNEL_TYPE,
    MISUSE_COUNT
};

enum fault_kind {
    FAULT_OVERFLOW,
    FAULT_DIVISION_BY_ZERO,
    FAULT_CONVERSION,
    FAULT_SAMPLER,       /* operands: the sampler's bits, and an enum sampler_misuse */
    FAULT_OUTSIDE_IMAGE, /* operands: a coordinate, and its axis */
    FAULT_GROUP_RACE,    /* only with DETAIL_FAULTS, like the next */
    FAULT_NEVER_READ,    /* operands: how many cells of a local region, and the group's size */
    FAULT_KIND_COUNT
};

struct recorded_fault {
    enum fault_kind kind;
    uint32_t site;
    size_t step, launch; /* of that step, from 0 */
    size_t item[3];      /* the global id */
    struct number operands[2];
    uint32_t region; /* with the cell at `offset`; or RECORDED_NONE */
    int64_t offset;
    uint32_t other_site; /* of a race; else RECORDED_NONE */
    size_t other_item[3];
};

struct launch_id {
    size_t step;   /* in the plan */
    size_t launch; /* of that step, from 0: more than one only in a [loop] */
};

enum recording_end {
    RECORDING_BROKEN_OFF, /* the simulator crashed or gave up */
    RECORDING_COMPLETE,
    RECORDING_FULL,        /* it stopped at RECORDING_MOST_BYTES, as for an endless loop */
    RECORDING_OUT_OF_TIME, /* at the budget of the request */
    RECORDING_END_COUNT
};

struct recording {
    struct pool pool;
    enum recording_detail detail;
    enum recording_end end;
    struct ndrange range; /* of the whole launch, always with a local size */
    uint32_t kernel;      /* among the functions */

    const struct event *events;
    size_t event_count;
    const unsigned char *data; /* the values of more than 8 bytes */
    size_t data_size;
    struct recorded_group *groups;
    size_t group_count;
    struct recorded_fault *faults;
    size_t fault_count;
    size_t watched_writer; /* the last group that wrote the order's watched bytes plus 1; or 0 */

    /* These describe the whole program, so also kernels that did not run. */
    struct site *sites;
    size_t site_count;
    struct recorded_function *functions;
    size_t function_count;
    struct recorded_loop *loops;
    size_t loop_count;
    struct recorded_type *types;
    size_t type_count;
    struct region *regions;
    size_t region_count;
};

/* Its `size` bytes, which may not be aligned; NULL if it has no value. */
const void *event_value(const struct recording *recording, const struct event *event);

/* Where a pointer's value leads. The offset may be outside the region. False for NULL, and for a
 * pointer that is near no region. */
bool recording_pointer(const struct recording *recording, enum space space, uint64_t pointer,
                       uint32_t *region, int64_t *offset);

/* The type of a region's cells: what is left of its type without the arrays around it. */
const struct recorded_type *region_cell_type(const struct recording *recording,
                                             const struct region *region);

size_t recorded_group_items(const struct recorded_group *group);
void recording_local_id(const struct recorded_group *group, size_t item, size_t id[3]);
void recording_global_id(const struct recording *recording, const struct recorded_group *group,
                         size_t item, size_t id[3]);

/* "private", "global", … */
const char *space_name(enum space space);

/* Whether all that this header promises about rows, sizes and nesting holds. */
bool recording_is_valid(const struct recording *recording);
void recording_free(struct recording *recording);

#endif
