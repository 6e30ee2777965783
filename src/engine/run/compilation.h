/* A source, and what the device's compiler said to it. After a failed build, macros are guessed
 * and old syntax is repaired, and the source is built again. Then a newer language version and
 * other types for the guessed macros are tried, and each is kept only if it helps. */
#ifndef CLEXPLORE_RUN_COMPILATION_H
#define CLEXPLORE_RUN_COMPILATION_H

#include "core/compile/buildlog.h"
#include "core/experiment/experiment.h"
#include "core/protocol/messages.h"

struct compilation {
    struct pool pool;
    uint64_t key; /* see compilation_key */
    bool skips_macros;
    const char *binary_options; /* see struct build_request */
    struct guessed_macros macros;
    struct guessed_macros repairs; /* see core/compile/repair.h */
    struct source source;
    struct outline outline;
    struct program program;
    const char *log;
    struct findings findings;
    struct findings without_language; /* the errors that a guessed language version removed */

    struct compilation *before_trial; /* while a trial runs: the failed build to return to */
    size_t languages_tried;
    struct strings types_tried; /* each as NAME=VALUE */
};

/* A hash of a source and its options, before any macro was guessed. */
uint64_t compilation_key(const struct source *source);

/* If `earlier` has the same key, its guessed macros are kept. It may be NULL. */
struct compilation *compilation_create(uint64_t key, const struct compilation *earlier);
/* NULL is allowed. */
void compilation_free(struct compilation *compilation);

/* The worker's request for the next try. */
struct wire compilation_request(struct compilation *compilation,
                                const struct experiment *experiment, const struct device *device);

/* Call it when the program has arrived. False if there are new guesses, so another try is due. */
bool compilation_conclude(struct compilation *compilation, const struct device *device,
                          const struct devices *devices);

/* After the finding that the compiler died: adds what was known by then, such as its errors before
 * a trial. */
void compilation_report_unfinished(const struct compilation *compilation,
                                   struct findings *findings);

#endif
