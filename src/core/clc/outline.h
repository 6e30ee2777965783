/* The functions, structs and typedefs that a source declares. Drivers tell neither the fields of
 * a struct nor what a kernel does with its arguments, so those are read from the text. An
 * outline owns its tokens and texts, until outline_free. */
#ifndef CLEXPLORE_CLC_OUTLINE_H
#define CLEXPLORE_CLC_OUTLINE_H

#include "core/clc/preprocess.h"

/* A parameter, a field or a typedef. */
struct declaration {
    const char *name;
    const char *type; /* without qualifiers: "unsigned int", "struct particle" */
    bool is_pointer;
    unsigned array_rank;
    unsigned line;
};

struct declarations {
    struct declaration *items;
    size_t count;
};

struct record {
    const char *name; /* "struct particle"; one without a tag gets a made-up one */
    struct declarations fields;
    bool lacks_members; /* those after the first of a union, or of an unnamed union in it */
};

struct function {
    const char *name;
    bool is_kernel;
    unsigned line;
    struct declarations parameters;
    size_t body, body_end; /* the tokens between its braces */
};

struct outline {
    struct pool pool;
    struct preprocessed code;
    struct function *functions;
    size_t function_count;
    struct record *records;
    size_t record_count;
    struct declarations typedefs;
    bool has_variables; /* at program scope or static, outside constant memory */
    struct name_map functions_by_name, records_by_name, base_types, element_types;
};

/* Takes a time linear in the text. `predefined` is as for `preprocess`. */
struct outline outline_scan(const char *text, const char *predefined);
void outline_free(struct outline *outline);

const struct function *outline_function(const struct outline *outline, const char *name);

/* Whether the code has any of the blank-separated `names`. */
bool outline_mentions(const struct outline *outline, const char *names);

/* What `type` comes to once typedefs are followed. */
const char *outline_base_type(const struct outline *outline, const char *type);
/* What a typedef of a pointer or an array has as elements; any other `type` itself. */
const char *outline_element_type(const struct outline *outline, const char *type);
const struct record *outline_record(const struct outline *outline, const char *type);

/* Stays the same while only the bodies of functions change. */
uint64_t outline_declarations_hash(const struct outline *outline);

#endif
