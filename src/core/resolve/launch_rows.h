/* An experiment as the rows of the Launch pane: each setting beside its value. */
#ifndef CLEXPLORE_RESOLVE_LAUNCH_ROWS_H
#define CLEXPLORE_RESOLVE_LAUNCH_ROWS_H

#include "core/compile/buildlog.h"
#include "core/experiment/experiment.h"
#include "core/plan/plan.h"

enum row_kind {
    ROW_SETTING,    /* typed in */
    ROW_SIZE,       /* count or shape, by what is typed */
    ROW_CONTENTS,   /* fill, values, text or file */
    ROW_CHOICE,     /* one of `choices` */
    ROW_NEW_DEFINE, /* takes NAME=VALUE */
};

struct launch_row {
    enum row_kind kind;
    struct address address;
    const char *field; /* the address as findings name it */
    const char *label;
    bool is_indented;
    const char *set;   /* what the user set, or NULL */
    const char *unset; /* what holds otherwise; may be empty */
    bool is_guess;     /* whether that is a guess, and not just the default */
    const char *value; /* what it comes to; may be empty */
    const char *help;
    const struct named_choice *choices;
    size_t choice_count;
};

struct launch_rows {
    struct launch_row *rows;
    size_t count;
};

struct launch_input {
    const struct experiment *experiment;
    const struct plan *plan;             /* may be empty */
    const struct program *program;       /* NULL if nothing has built */
    const struct guessed_macros *macros; /* likewise */
};

/* The rows point into the input, and into `pool`. */
struct launch_rows launch_rows_build(struct pool *pool, const struct launch_input *input);

/* Applies what was typed into a row; an empty text unsets it. Returns NULL, or else why the
 * text cannot even be kept. */
const char *launch_rows_apply(struct pool *pool, struct experiment *experiment,
                              const struct launch_row *row, const char *text);

/* Appends a step that runs `kernel`, after those of `plan`. */
void launch_rows_add_step(struct experiment *experiment, const struct plan *plan,
                          const char *kernel);

/* A row's numbers doubled or halved; NULL if it holds anything but numbers. */
const char *launch_rows_scale(struct pool *pool, const struct launch_row *row, bool doubled);

#endif
