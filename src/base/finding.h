/* Whatever goes wrong, or is worth knowing, as a sentence with a place and a fix. */
#ifndef CLEXPLORE_BASE_FINDING_H
#define CLEXPLORE_BASE_FINDING_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum finding_kind {
    FINDING_INPUT,
    FINDING_BUILD,
    FINDING_LAUNCH,
    FINDING_OUT_OF_BOUNDS,
    FINDING_MISMATCH,
    FINDING_CRASH,
    FINDING_TIMEOUT,
    FINDING_RACE,
    FINDING_DIVERGENCE,
    FINDING_UNINITIALIZED,
    FINDING_DEVICES_DIFFER,
    FINDING_GUESS,
    FINDING_DRIVER,
    FINDING_LOADER,
    FINDING_NOT_FINITE,
    FINDING_UNDEFINED,
    FINDING_PERFORMANCE,
    FINDING_KIND_COUNT
};

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_COUNT };

/* Where a finding leads. What is not known is NULL or 0. */
struct place {
    const char *file;
    unsigned line, column;
    const char *field; /* the setting at fault, spelt as for --set: "n", "a.count", "triad.local" */
    const char *buffer;
    bool has_index;
    int64_t index;
};

#define NOWHERE ((struct place){0})

/* When a simulation met a mistake, so that the debugger can go there. */
struct finding_moment {
    bool is_known;
    size_t step, launch; /* of that step, from 0 */
    size_t item[3];      /* a global id; for a divergent barrier, any in that work-group */
    bool has_other;      /* of a race: the second access, in the same file */
    size_t other_item[3];
    unsigned other_line;
};

/* Code decides by the id, the kind and the place, and never by the wording of the message. */
struct finding {
    const char *id; /* such as "timeout-kernel": it starts with its kind, and never changes */
    enum finding_kind kind;
    enum severity severity;
    struct place place;
    const char *message;
    const char *fix;    /* or NULL, like those below */
    const char *quote;  /* the compiler's or Oclgrind's own words, which the message is based on */
    const char *call;   /* the OpenCL function that failed */
    bool has_exact_fix; /* the facts leave no doubt about the fix, so general advice must not
                           replace it */
    bool is_simulated;  /* Oclgrind or the recorder saw it in the kernel */
    struct finding_moment moment;
};

/* Owns its findings and their texts. A zeroed list is empty. */
struct findings {
    struct pool pool;
    struct finding *items;
    size_t count;
};

const char *finding_kind_name(enum finding_kind kind);
/* The kind that `id` starts with, or FINDING_KIND_COUNT. */
enum finding_kind finding_kind_of(const char *id);
/* NULL is allowed, and has no id. */
bool finding_is(const struct finding *finding, const char *id);
const char *severity_name(enum severity severity);

/* "file:line:column", as far as it is known; empty without a file. */
const char *place_text(struct pool *pool, const struct place *place);

/* A line for each, and one for its fix, as the command line prints them. */
const char *findings_text(struct pool *pool, const struct findings *list);

/* Copies the texts that it is given. The id is written as one whole string literal. */
void findings_add(struct findings *list, const char *id, enum severity severity, struct place place,
                  const char *format, ...) PRINTF_LIKE(5, 6);

/* Adds an error in what the user gave. Returns false, for `return findings_input_error(...)`. */
bool findings_input_error(struct findings *list, const char *id, struct place place,
                          const char *format, ...) PRINTF_LIKE(4, 5);
/* One such error. */
bool findings_cannot_write(struct findings *list, const char *path, const char *failure);

/* Each gives the latest finding its fix. findings_suggest takes NULL for none. */
void findings_fix(struct findings *list, const char *format, ...) PRINTF_LIKE(2, 3);
void findings_suggest(struct findings *list, const char *fix);

/* To set its other fields. Their texts must be constants, or lie in the list's pool. */
struct finding *findings_last(struct findings *list);

void findings_copy_one(struct findings *list, const struct finding *finding);

/* Appends those of `more` that the list does not hold yet. */
void findings_merge(struct findings *list, const struct findings *more);

/* Errors first, then warnings, then notes, each in their order. */
void findings_sort(struct findings *list);
size_t findings_count(const struct findings *list, enum severity severity);
bool findings_has_input_error(const struct findings *list);
const struct finding *findings_first_error(const struct findings *list);

/* The gravest finding about a row of the Launch pane, or NULL. */
const struct finding *findings_for_field(const struct findings *list, const char *field);
void findings_free(struct findings *list);

#endif
