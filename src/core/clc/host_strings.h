/* The strings of a C, C++ or Python program, as the program has them when it runs. */
#ifndef CLEXPLORE_CLC_HOST_STRINGS_H
#define CLEXPLORE_CLC_HOST_STRINGS_H

#include "core/clc/host_tokens.h"

enum string_state {
    STRING_FIXED,
    STRING_EXTENDED, /* the program adds to it or changes it, but it may build as it is */
    STRING_HAS_GAPS  /* the program fills in parts of it */
};

/* Literals that belong together: adjacent ones, or the lines of an array. */
struct host_string {
    struct traced_text text;
    const char *name;  /* of the variable that it is assigned to; or NULL */
    size_t start, end; /* offsets in the file, like `changed_at` */
    bool has_kernel;
    enum string_state state;
    const char *changed_by; /* unless it is fixed: "an f-string", "sprintf", … */
    size_t changed_at;
};

/* A zeroed one stands for a file of OpenCL C. */
struct host_strings {
    struct pool pool;
    struct host_string *items; /* in the file's order */
    size_t count;
    bool has_kernel;
    bool is_only_raw_strings; /* a file that a host program includes, as CLBlast has them */
    const char *build_call;   /* where it makes an OpenCL program, in the text; or NULL */
};

struct host_strings host_strings_find(const char *path, const char *text);
void host_strings_free(struct host_strings *strings);

#endif
