/* What a device can do at best, and how much of that a kernel reaches. */
#ifndef CLEXPLORE_PLAN_PEAKS_H
#define CLEXPLORE_PLAN_PEAKS_H

#include "core/plan/result.h"

enum peak {
    PEAK_FP32,
    PEAK_FP64,
    PEAK_FP16,
    PEAK_MIXED,
    PEAK_INTEGER,
    PEAK_INT8,
    PEAK_INT16,
    PEAK_INT24,
    PEAK_INT64,
    PEAK_DOT8,
    PEAK_MEMORY,
    PEAK_MEMORY_WRITE,
    PEAK_MISALIGNED_READ,
    PEAK_MISALIGNED_WRITE,
    PEAK_LOCAL,
    PEAK_IMAGE,
    PEAK_WRITE,
    PEAK_READ,
    PEAK_ASYNC_WRITE,
    PEAK_ASYNC_READ,
    PEAK_MAPPED_WRITE,
    PEAK_MAPPED_READ,
    PEAK_MAP,
    PEAK_COPY_FROM_MAP,
    PEAK_COPY_TO_MAP,
    PEAK_UNMAP,
    PEAK_LAUNCH,
    PEAK_DISPATCH,
    PEAK_COUNT
};

struct peak_info {
    const char *key; /* in JSON */
    const char *label, *unit, *meaning;
    bool is_extra;    /* only `bench --all` measures it */
    const char *lack; /* why a device may not have it; NULL if all do */
};

extern const struct peak_info peak_infos[PEAK_COUNT];

bool peak_is_wanted(enum peak peak, bool with_extras);

struct peak_figure {
    double value;    /* in its unit; 0 where there is none */
    double spread;   /* of the middle half of its times, as a part of their median; 0 if unknown */
    bool is_lacking; /* the device cannot do this at all */
};

/* The working sets double from this size on. */
enum { SMALLEST_WORKING_SET = 16 << 10, MOST_WORKING_SETS = 18 };

struct peaks {
    struct peak_figure figures[PEAK_COUNT];
    struct peak_figure working_sets[MOST_WORKING_SETS]; /* in GB/s */
    size_t working_set_count;
    struct label date;       /* of the measurement; empty if there was none */
    struct label extra_date; /* likewise, of the extra figures and the working sets */
};

uint64_t working_set_bytes(size_t index);
/* The rate of the fastest working set. */
double peaks_fastest_working_set(const struct peaks *peaks);
/* Gives `peaks` the extra figures of `earlier`, unless it has its own. */
void peaks_keep_extras(struct peaks *peaks, const struct peaks *earlier);

/* "169", "none" if the device lacks it, or "failed" */
struct label peak_figure_text(const struct peak_figure *figure);
/* "2.1%", or "" if it is not known. */
struct label peak_spread_text(const struct peak_figure *measurement);

struct peak_change {
    double speed;  /* now, as a multiple of before; 0 unless both have the figure */
    bool is_clear; /* larger than the noise */
};

struct peak_change peak_change(enum peak peak, const struct peaks *now, const struct peaks *before);
/* Beside the median of devices of the same model. Those differ a little even when all is well. */
struct peak_change peak_beside_twins(enum peak peak, const struct peaks *own,
                                     const struct peaks *const *twins, size_t count);
/* "12% slower", or "2.10× faster" */
struct label peak_change_text(struct peak_change change);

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
