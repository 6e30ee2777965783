/* The state that the parts of resolving share, and the reading of single settings. Each part uses
 * only those before it: launch_check, problem_size, guess, params, references, buffers,
 * loops, rounds, unused, resolve. */
#ifndef CLEXPLORE_RESOLVE_RESOLVER_H
#define CLEXPLORE_RESOLVE_RESOLVER_H

#include "core/clc/index_shape.h"
#include "core/clc/usage.h"
#include "core/resolve/resolve_input.h"

/* How large the problem is, taken from whatever the user set. */
struct problem_size {
    size_t side;
    size_t axis[3];
    bool is_set; /* false if even the side is a guess */
    bool has_size_without_axis;
    size_t *implied; /* what each parameter must be for the buffers that are set; or 0 */
};

struct step_facts {
    struct plan_step *step;
    const struct kernel *kernel;
    struct usage usage;
    bool has_size_argument;
    struct place at_global, at_local; /* for findings */
};

struct argument_facts {
    const struct step_facts *owner;
    const struct argument *argument;
    const struct argument_usage *usage;
    struct binding *binding;
    struct address key;   /* its step's arg.NAME */
    const char *bound_to; /* that key's buffer, parameter or expression, or else its own name */
};

struct buffer_facts {
    struct plan_buffer *buffer;
    const struct step_facts *owner; /* the first step that takes it */
    struct argument_usage usage;    /* over all steps */
    unsigned rank;                  /* how many dimensions the kernels give it */
    bool has_only_constant_indices;
    struct shape data; /* of its values, text or file; rank 0 without any */
    struct index_shape index_shape;
};

struct resolver {
    const struct resolve_input *input;
    const struct experiment *experiment;
    struct plan *plan;
    struct findings *findings;
    struct pool scratch;
    bool quiet; /* a first try, made before the guesses that a setting may need */
    struct problem_size problem;
    struct step_facts *steps;         /* beside the plan's */
    struct buffer_facts *buffers;     /* likewise */
    struct argument_facts *arguments; /* of all steps */
    size_t argument_count;
    struct number *first_values; /* of each loop's variable */
};

/* Reports a bad setting once, unless the resolver is quiet. `fix` may be NULL. Returns false. */
bool resolver_error(struct resolver *resolver, const char *id, struct address address,
                    const char *fix, const char *format, ...) PRINTF_LIKE(5, 6);
struct place resolver_place(struct resolver *resolver, struct address address);

/* The loop whose variable `name` means in that setting; or NULL. */
const struct plan_loop *resolver_variable(const struct resolver *resolver, struct address address,
                                          const char *name);
/* The expression as resolver_expand gives it, if it follows a loop's variable there; or else NULL.
 * Such a setting is read with the variables' first values, and core/resolve/rounds.h reports its
 * mistakes: only a round that really runs can have one. */
const char *resolver_formula(struct resolver *resolver, struct address address, const char *text);

/* Each returns false for a setting that is bad, and the last two for one that is not set. */
bool resolver_evaluate(struct resolver *resolver, struct address address, const char *text,
                       struct number *value);
bool resolver_sizes(struct resolver *resolver, struct address address, size_t smallest,
                    bool zero_may_lead, struct shape *shape);
bool resolver_buffer_shape(struct resolver *resolver, const struct buffer_facts *facts,
                           struct shape *shape);

/* The expression with the source's constant macros replaced as C does it: after #define B A/2,
 * 64/B is 64/A/2. */
const char *resolver_expand(struct resolver *resolver, struct pool *pool, const char *text);

/* The shape of the file that a setting names; rank 0 if it is bad. */
struct shape resolver_measure(struct resolver *resolver, struct address address, const char *path,
                              const struct type *type);
struct data_facts resolver_file_facts(const struct resolver *resolver, const char *path);

/* Reads each key of that kind, a choice or an amount, into the plan's buffer or step `owner`. */
void resolver_read_keys(struct resolver *resolver, enum key_kind kind, enum section_kind section,
                        const char *name, void *owner);

/* "1024x2" and "n x n" are lists too. "0x400" is hex, except in an offset such as 0x4 of a 2-D
 * range. */
struct strings resolver_split_sizes(struct pool *pool, const char *text, bool zero_may_lead);

/* Whether an expression of the experiment `uses` the name, and does not mean a loop's variable. */
bool resolver_mentions(const struct resolver *resolver, const char *name,
                       bool (*uses)(const char *text, const char *name));

#endif
