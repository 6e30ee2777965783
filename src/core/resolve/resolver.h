/* The state that the parts of resolving share. */
#ifndef CLEXPLORE_RESOLVE_RESOLVER_H
#define CLEXPLORE_RESOLVE_RESOLVER_H

#include "core/clc/index_shape.h"
#include "core/clc/usage.h"
#include "core/resolve/resolve.h"

/* How large the problem is, taken from whatever the user set. */
struct extent {
    size_t side;
    size_t axis[3];
    bool is_set;   /* false if even the side is a guess */
    bool is_loose; /* a size is set that belongs to no axis */
};

struct step_facts {
    const struct kernel *kernel;
    struct usage usage;
};

struct buffer_facts {
    struct argument_usage usage; /* over all steps */
    size_t step;                 /* the first that takes it */
    struct shape data;           /* of its values, text or file; rank 0 without any */
    struct index_shape sides;
};

/* What an integer argument must be for the buffers that are set. */
struct implied_size {
    const char *argument;
    size_t size;
};

struct resolver {
    const struct resolve_input *input;
    const struct experiment *experiment;
    struct plan *plan;
    struct findings *findings;
    struct pool scratch;
    bool quiet; /* a first try, made before the guesses that an entry may need */
    struct extent extent;
    struct implied_size *implied;
    size_t implied_count;
    struct step_facts *steps;     /* beside the plan's */
    struct buffer_facts *buffers; /* likewise */
};

/* Reports a bad entry, unless the resolver is quiet. `fix` may be NULL. Returns false. */
bool resolver_refuse(struct resolver *resolver, struct address address, const char *fix,
                     const char *format, ...) PRINTF_LIKE(4, 5);
struct place resolver_place(struct resolver *resolver, struct address address);

/* Each returns false for an entry that is bad, and the last two for one that is not set. */
bool resolver_evaluate(struct resolver *resolver, struct address address, const char *text,
                       struct number *value);
bool resolver_amount(struct resolver *resolver, struct address address, double *amount);
bool resolver_shape(struct resolver *resolver, struct address address, size_t smallest,
                    struct shape *shape);

/* The buffer or parameter that a step's argument takes, or the expression that it is bound to. */
const char *resolver_bound_to(struct resolver *resolver, const struct plan_step *step,
                              const char *argument);

/* resolve_params.c */
void params_collect(struct resolver *resolver);
void params_evaluate(struct resolver *resolver);
void params_guess(struct resolver *resolver);
void params_bind(struct resolver *resolver, size_t step, size_t argument);

/* resolve_buffers.c */
void buffers_collect(struct resolver *resolver);
bool buffer_set_shape(struct resolver *resolver, size_t buffer, struct shape *shape);
void buffers_resolve(struct resolver *resolver);

/* Gives the buffers the counts that are known so far, for entries that use sizeof. */
void buffers_note_counts(struct resolver *resolver, bool with_guesses);

/* resolve_unused.c */
void unused_report(struct resolver *resolver);
bool unused_is_mentioned(const struct resolver *resolver, const char *name,
                         bool (*uses)(const char *text, const char *name));

/* guess_sides.c. The last two give 0, and rank 0, where they cannot tell. */
void guess_sizes_from_shapes(struct resolver *resolver);
size_t guess_implied_size(const struct resolver *resolver, const char *argument);
struct shape guess_shape_from_index(const struct resolver *resolver, size_t buffer);

/* guess.c */
void guess_extent(struct resolver *resolver);
void guess_range(struct resolver *resolver, size_t step);
struct number guess_value(const struct resolver *resolver, size_t step, size_t argument,
                          size_t component);
struct shape guess_shape(const struct resolver *resolver, size_t buffer);
const char *guess_fill(struct resolver *resolver, size_t buffer, enum scalar scalar);

/* launch.c: adds a finding for each reason why the device would refuse the plan. */
void launch_check(struct resolver *resolver);
size_t launch_group_limit(const struct device *device, const struct kernel *kernel);

/* The largest local size within `wish` that divides `global` and that the device takes. */
struct shape launch_fit_local(const struct device *device, const struct kernel *kernel,
                              const struct shape *global, const struct shape *request);

#endif
