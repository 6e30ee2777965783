/* One run of a probe while it is set up, and what all kinds of probes ask about its device. */
#ifndef CLEXPLORE_JOBS_BENCH_TRIAL_H
#define CLEXPLORE_JOBS_BENCH_TRIAL_H

#include "core/plan/peaks.h"
#include "engine/run/runner.h"

struct bench_trial {
    const struct bench_probe *probe;
    const struct device *device;
    const struct peaks *so_far;
    uint64_t rounds;
    bool with_extras;
    bool builds_apart; /* the program gets only this probe's kernels */
    struct experiment experiment;
    struct run_settings settings;
    struct findings *findings;
    const struct bench_probe *all_probes; /* some share its build */
    size_t probe_count;
};

enum bench_fit {
    FIT_RUN,
    FIT_TRY,     /* the driver does not promise it, so a failed build only means that it lacks it */
    FIT_LACKING, /* the device cannot do it */
    FIT_NEEDLESS /* another probe gives the figure on this device */
};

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

bool bench_fit_runs(enum bench_fit fit);

void trial_set(struct bench_trial *trial, struct address address, uint64_t value);
/* Sets `items` to enough work-groups to fill every compute unit several times, and `rounds`. */
void trial_fill_units(struct bench_trial *trial, uint64_t group);

/* These give the largest power of two that is allowed. */
uint64_t power_of_two_within(uint64_t limit);
uint64_t bench_group_within(const struct device *device, uint64_t wanted);
uint64_t bench_native_lanes(const struct device *device, uint32_t code);

/* Whether it has memory of its own, beside the host's. */
bool bench_is_card(const struct device *device);
/* Whether it is a CPU that uses its vector instructions within one work-item. */
bool bench_is_vector_cpu(const struct device *device);

#endif
