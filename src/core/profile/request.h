/* A request is one read or write, as the active work-items of a warp execute it together. This is
 * what it costs on a GPU. docs/reference/profile.md compares these rules with the hardware. */
#ifndef CLEXPLORE_PROFILE_REQUEST_H
#define CLEXPLORE_PROFILE_REQUEST_H

#include "base/finding.h"

enum { SECTOR_BYTES = 32, BANK_BYTES = 4, WIDEST_REQUEST = 16, LARGEST_WARP = 64, MOST_BANKS = 64 };

struct gpu_model {
    unsigned warp_size, banks;
};

#define DEFAULT_GPU_MODEL ((struct gpu_model){32, 32})

/* Reads the two numbers. One that is NULL keeps its value. */
bool gpu_model_parse(const char *warp_size, const char *banks, struct gpu_model *gpu,
                     struct findings *findings);

enum access_kind { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC, ACCESS_KIND_COUNT };

struct request_part {
    unsigned lane; /* the work-item's number in its warp */
    uint32_t region;
    int64_t offset;
};

struct request {
    bool is_local;
    enum access_kind kind;
    unsigned width; /* the bytes for each work-item, from 1 to WIDEST_REQUEST */
    size_t count;
    struct request_part parts[LARGEST_WARP]; /* by rising lane */
};

struct request_cost {
    unsigned used;       /* sectors of global memory, or passes through local memory */
    unsigned fewest;     /* that the same work-items would need with the best addresses */
    unsigned collisions; /* work-items of an atomic whose address an earlier one has too */
};

struct request_cost request_cost(const struct request *request, struct gpu_model gpu);

/* How many neighbouring lanes local memory serves at a time. Only these can conflict. */
unsigned request_lanes_at_once(const struct request *request, struct gpu_model gpu);

/* The number of the aligned piece of `size` bytes that holds `offset`, which may be negative. */
int64_t request_piece(int64_t offset, unsigned size);
unsigned request_bank(int64_t offset, struct gpu_model gpu);

#endif
