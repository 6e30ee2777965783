/* One line of the user's file, cut into tokens, so that a fix can show it corrected. The file
 * itself is never changed. All texts live in the pool. */
#ifndef CLEXPLORE_COMPILE_LINE_EDIT_H
#define CLEXPLORE_COMPILE_LINE_EDIT_H

#include "core/clc/tokens.h"
#include "core/opencl/source.h"

struct line_edit {
    struct pool *pool;
    struct place place;
    struct tokens tokens; /* none if the line is unknown, or too long to show */
    size_t at;            /* the token at the place's column; the count if there is none */
    struct line_piece *pieces;
    bool is_changed;
    bool is_in_string; /* of a host program */
};

struct line_edit line_edit_open(struct pool *pool, const struct source *source, struct place place);

/* The tokens [from, to), with the changes so far. Change the inner and the later ones first. */
const char *line_edit_text(const struct line_edit *edit, size_t from, size_t to);
void line_edit_replace(struct line_edit *edit, size_t from, size_t to, const char *text);
void line_edit_prefix(struct line_edit *edit, size_t at, const char *text);

/* The texts between the commas in the brackets that open `at`. None if they close on another
 * line. */
struct strings line_edit_items(const struct line_edit *edit, size_t at);

/* Whether [from, to) can be computed twice with no other effect. Any call may have one, except
 * get_*_id. */
bool line_edit_can_repeat(const struct line_edit *edit, size_t from, size_t to);
/* Whether the line has one of the blank-separated names. */
bool line_edit_uses(const struct line_edit *edit, const char *names);

/* The bracket around the token `at`, or the count if there is none on this line. */
size_t line_edit_outer(const struct line_edit *edit, size_t at);

/* `reason`, and then the corrected line if there was a change. */
const char *line_edit_fix(const struct line_edit *edit, const char *reason);

#endif
