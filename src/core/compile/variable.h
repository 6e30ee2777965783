/* What a name was declared as, read from the tokens before its use. */
#ifndef CLEXPLORE_COMPILE_VARIABLE_H
#define CLEXPLORE_COMPILE_VARIABLE_H

#include "core/clc/outline.h"

struct variable {
    const char *type;  /* "" if no declaration was found */
    const char *space; /* "__global", "__local", "__constant", or NULL */
    unsigned depth;    /* its stars and array brackets */
    unsigned line;
};

/* The last declaration of `name` up to `line` of the text. */
struct variable variable_find(const struct outline *outline, const char *name, unsigned line);

/* What the expression [from, to) of `tokens` comes to, if it has a form such as `&a[i].b` or
 * `p + i`. Its depth is then 1 for an address, and 0 for a value. */
struct variable variable_of_expression(const struct outline *outline, const struct tokens *tokens,
                                       size_t from, size_t to, unsigned line);

/* The address space that a word names, with its underscores; or NULL. */
const char *variable_space_of(const char *word);

#endif
