/* A compiler's output as lines of text, each with the line of the user's source that it is for. */
#ifndef CLEXPLORE_ASSEMBLY_ASSEMBLY_H
#define CLEXPLORE_ASSEMBLY_ASSEMBLY_H

#include "core/assembly/binary.h"
#include "core/opencl/source.h"

struct assembly_line {
    const char *text;
    const char *file; /* the source's own string; NULL if the line is not known */
    unsigned line;
    bool is_quote; /* a comment with the source line, above the code for it */
};

struct assembly {
    enum code_kind kind;
    const char *title; /* "native code of add, for groups of 64" */
    struct assembly_line *lines;
    size_t count;
    bool has_places;
};

const char *code_kind_name(enum code_kind kind);  /* "llvm" */
const char *code_kind_title(enum code_kind kind); /* "LLVM IR" */

/* `text` is PTX, or what llvm-extract, spirv-dis or `objdump -dl` printed. Its debugging
 * information becomes places, and is left out of the lines. */
struct assembly assembly_read(struct pool *pool, enum code_kind kind, const char *text,
                              const struct source *source);

const char *assembly_text(struct pool *pool, const struct assembly *assembly);

#endif
