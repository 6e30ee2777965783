/* The OpenCL calls behind a run, and what each is for. */
#ifndef CLEXPLORE_OPENCL_CALLS_H
#define CLEXPLORE_OPENCL_CALLS_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* All but the first three serve only clexplore's own checks. */
enum purpose {
    PURPOSE_RUN,
    PURPOSE_ROUNDS, /* a call in one of a loop's later rounds */
    PURPOSE_LATER,  /* a release that was not made, as the object is kept for the next run */
    PURPOSE_SIGNATURES,
    PURPOSE_BOUNDS,
    PURPOSE_TIMES,
    PURPOSE_GROUPS,
    PURPOSE_COUNT
};

/* Our own calls and those of later rounds are many, so they are folded: those of one function and
 * purpose are one entry, without arguments. */
struct call {
    const char *function, *arguments;
    enum purpose purpose;
    int32_t status;
    uint64_t ns; /* until it returned, by the host's clock */
    size_t repeats;
    const char *makes; /* the buffer that it creates; or NULL */
};

/* A zeroed list is empty. */
struct calls {
    struct pool pool;
    struct call *items;
    size_t count;
};

/* Copies the texts. */
void calls_add(struct calls *calls, struct call call);
void calls_free(struct calls *calls);
/* As a host program would have them: the build's, the run's and the last releases; then our own. */
struct calls calls_in_order(const struct calls *build, const struct calls *run);

bool call_is_ours(const struct call *call);
bool call_is_folded(const struct call *call);
/* "run", "bounds", … */
const char *purpose_name(enum purpose purpose);
/* "a = clCreateBuffer(context, …)" */
const char *call_text(struct pool *pool, const struct call *call);
/* A sentence for a learner. */
const char *call_meaning(const struct call *call);

#endif
