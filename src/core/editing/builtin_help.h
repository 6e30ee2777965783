/* The names that OpenCL C has built in, each with one line of help. */
#ifndef CLEXPLORE_EDITING_BUILTIN_HELP_H
#define CLEXPLORE_EDITING_BUILTIN_HELP_H

#include <stddef.h>

struct builtin_help {
    const char *name;
    const char *parameters; /* NULL if it is no function */
    const char *meaning;
};

/* Those that are used most come first. */
extern const struct builtin_help builtin_helps[];
extern const size_t builtin_help_count;

#endif
