/* The state that the parts of resolving share, and the reading of single settings. Each part uses
 * only those before it: launch_check, problem_size, guess, params, buffers, unused, resolve. */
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
    const struct kernel *kernel;
    struct usage usage;
};

struct buffer_facts {
    struct argument_usage usage; /* over all steps */
    size_t step;                 /* the first that takes it */
    struct shape data;           /* of its values, text or file; rank 0 without any */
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
    struct step_facts *steps;     /* beside the plan's */
    struct buffer_facts *buffers; /* likewise */
};

/* Reports a bad setting once, unless the resolver is quiet. `fix` may be NULL. Returns false. */
bool resolver_error(struct resolver *resolver, const char *id, struct address address,
                    const char *fix, const char *format, ...) PRINTF_LIKE(5, 6);
struct place resolver_place(struct resolver *resolver, struct address address);

/* Each returns false for a setting that is bad, and the last two for one that is not set. */
bool resolver_evaluate(struct resolver *resolver, struct address address, const char *text,
                       struct number *value);
bool resolver_sizes(struct resolver *resolver, struct address address, size_t smallest,
                    bool zero_may_lead, struct shape *shape);
bool resolver_buffer_shape(struct resolver *resolver, size_t buffer, struct shape *shape);

/* Reads each key of that kind, a choice or an amount, into the plan's buffer or step `owner`. */
void resolver_read_keys(struct resolver *resolver, enum key_kind kind, enum section_kind section,
                        const char *name, void *owner);

/* The step's key arg.NAME for an argument. */
struct address resolver_binding_key(struct resolver *resolver, const struct plan_step *step,
                                    const char *argument);
/* The buffer or parameter that a step's argument takes, or the expression that it is bound to. */
const char *resolver_bound_to(struct resolver *resolver, const struct plan_step *step,
                              const char *argument);

/* Whether an expression of the experiment `uses` the name. */
bool resolver_mentions(const struct resolver *resolver, const char *name,
                       bool (*uses)(const char *text, const char *name));

#endif
