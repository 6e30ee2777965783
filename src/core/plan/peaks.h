/* What a device can do at best, and how much of that a kernel reaches. */
#ifndef CLEXPLORE_PLAN_PEAKS_H
#define CLEXPLORE_PLAN_PEAKS_H

#include "core/plan/result.h"

enum peak {
    PEAK_FP32,
    PEAK_FP64,
    PEAK_INTEGER,
    PEAK_MEMORY,
    PEAK_WRITE,
    PEAK_READ,
    PEAK_LAUNCH,
    PEAK_COUNT
};

struct peak_info {
    const char *key; /* in JSON */
    const char *label, *unit, *meaning;
};

extern const struct peak_info peak_infos[PEAK_COUNT];

struct peaks {
    double values[PEAK_COUNT]; /* in each one's unit; 0 where there is none */
    struct label date;         /* of the measurement; empty if there was none */
};

/* A kernel under the device's two limits. Rates are 0 where the step does not state its work. */
struct roofline {
    double gbps, gflops;
    double peak_gbps, peak_gflops;
    enum peak arithmetic; /* the figure that `peak_gflops` is */
    bool is_memory_bound; /* memory is the limit that it would meet first */
    double share;         /* of that limit; 0 if nothing can be said */
};

struct roofline roofline_place(const struct peaks *peaks, const struct plan *plan, size_t step,
                               const struct work *work, uint64_t ns);
/* "38% of the memory's 25.6 GB/s" */
struct label roofline_text(const struct roofline *roofline);

#endif
