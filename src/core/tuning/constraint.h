/* A `where` of a sweep. It is compiled once, and then asked about many variants. */
#ifndef CLEXPLORE_TUNING_CONSTRAINT_H
#define CLEXPLORE_TUNING_CONSTRAINT_H

#include "core/tuning/axis.h"

/* What its names mean. A name is first looked for among the swept keys. A parameter or macro stands
 * for its text, so that it follows the keys that it is made of. */
struct constraint_names {
    const struct axes *axes;
    const struct experiment *experiment;
    const char *source;                    /* for its macros */
    const struct expr_constant *constants; /* guessed parameters, and the device's limits */
    size_t constant_count;
};

struct constraint;

/* NULL, with a finding, if it is malformed. `names->axes` must outlive it. */
struct constraint *constraint_compile(struct pool *pool, const struct clause *clause,
                                      const struct constraint_names *names,
                                      struct findings *findings);

/* It needs the values of the axes up to this one. */
size_t constraint_last_axis(const struct constraint *constraint);
const struct clause *constraint_clause(const struct constraint *constraint);

/* False also if it cannot be computed, as after a division by zero. `findings` then gets an error,
 * unless it is NULL. */
bool constraint_holds(const struct constraint *constraint, const coordinate *point,
                      struct findings *findings);

#endif
