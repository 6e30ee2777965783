/* What NVIDIA's assembler logs about each kernel when it is given -cl-nv-verbose. */
#ifndef CLEXPLORE_ASSEMBLY_REGISTERS_H
#define CLEXPLORE_ASSEMBLY_REGISTERS_H

#include "base/str.h"

struct register_use {
    bool is_known;
    uint64_t registers;   /* of one work-item */
    uint64_t spill_bytes; /* stored to memory because the registers did not suffice */
};

struct register_use registers_from_log(const char *log, const char *kernel);

#endif
