/* The experiments of kernels/bench: which figures each gives, and how it is fitted to a device. */
#ifndef CLEXPLORE_JOBS_BENCH_PROBES_H
#define CLEXPLORE_JOBS_BENCH_PROBES_H

#include "engine/jobs/bench_trial.h"

/* Several may give the same figure, and the best counts. */
struct bench_probe {
    const char *file;
    enum bench_fit (*fit)(struct bench_trial *trial);
    void (*take)(const struct bench_probe *probe, const struct outcome *outcome,
                 struct peaks *peaks);
    const char *variant; /* as in arithmetic.cl, or the transfer */
    enum peak peak;      /* the first that it gives */
    bool has_rounds;     /* which grow until a launch is long enough to time */
    bool is_packed;      /* several values in 32 bits, although the native width is less */
};

/* "device 1". A host's devices have no final numbers while another host may still answer. */
struct label bench_device_name(const struct device *device);

bool bench_probe_is_wanted(const struct bench_probe *probe, bool with_extras);

extern const struct bench_probe bench_probes[];
extern const size_t bench_probe_count;

#endif
