/* A compiler's log in the user's terms: their file names and lines, and findings for its errors. */
#ifndef CLEXPLORE_COMPILE_BUILDLOG_H
#define CLEXPLORE_COMPILE_BUILDLOG_H

#include "core/compile/build.h"

/* Returns the log, rewritten, and adds a finding for each error and warning in it. */
const char *buildlog_translate(struct pool *pool, const struct build *build,
                               struct findings *findings);

/* Adds what the log does not say: the cause behind a failure, or what was changed to succeed. */
void buildlog_explain(const struct build *build, struct findings *findings);

/* Without a word from the compiler, the fault is seldom the source's, and a new process may
 * succeed. PoCL fails like this after its cache was removed. `log` may be NULL. */
bool buildlog_is_silent_failure(cl_int status, const char *log);

/* A macro that the source's own host program would have passed. */
struct guessed_macro {
    const char *name;
    const char *value;
    unsigned line; /* of its first use, in `file` */
    const char *file;
};

struct guessed_macros {
    struct guessed_macro *items;
    size_t count;
    const char *language; /* an option such as -cl-std=CL2.0, guessed with them; or NULL */
};

/* Adds a macro for each unknown name in `errors` that looks like one, and not like a typo.
 * Returns whether it added or changed any. */
bool buildlog_guess_macros(struct pool *pool, const struct build *build,
                           const struct findings *errors, struct guessed_macros *macros);

/* Other values for those `macros` that are types, the most likely first. There are none unless
 * `errors` are about types. */
struct guessed_macros buildlog_other_types(struct pool *pool, const struct findings *errors,
                                           const struct guessed_macros *macros);

#endif
