/* The code inside a program's binary, as each driver packs it. The bytes are untrusted. */
#ifndef CLEXPLORE_ASSEMBLY_BINARY_H
#define CLEXPLORE_ASSEMBLY_BINARY_H

#include "base/str.h"

enum code_kind { CODE_PTX, CODE_LLVM, CODE_SPIRV, CODE_NATIVE, CODE_KIND_COUNT };

struct binary_part {
    enum code_kind kind;
    const char *bytes; /* inside the binary */
    size_t size;
    /* Only for PoCL's native code: "add", and "64-1-1-goffs0" or "0-0-0" for any local size. */
    const char *kernel, *variant;
};

struct binary_parts {
    struct binary_part *items;
    size_t count;
};

/* Empty for a format that is not known. */
struct binary_parts binary_split(struct pool *pool, const char *bytes, size_t size);

/* The major version of the Clang that made the bitcode; 0 if it does not say. */
unsigned binary_llvm_version(const struct binary_part *part);

#endif
