#include "engine/jobs/bench_arithmetic.h"

#include <CL/cl.h>

enum { NVIDIA_CAPABILITY_MAJOR = 0x4000, NVIDIA_CAPABILITY_MINOR = 0x4001 };
enum { FIRST_WITH_HALVES = 60, FIRST_WITH_DP4A = 61 };

static bool has_extension(const struct device *device, const char *name)
{
    return str_among(name, device_text(device, CL_DEVICE_EXTENSIONS));
}

/* 61 for 6.1; 0 on other devices. */
static uint64_t nvidia_capability(const struct device *device)
{
    return 10 * device_number(device, NVIDIA_CAPABILITY_MAJOR) +
           device_number(device, NVIDIA_CAPABILITY_MINOR);
}

static uint64_t packed_lanes(const struct bench_probe *probe)
{
    return probe->peak == PEAK_INT8 ? 4 : 2;
}

static uint64_t native_lanes(const struct device *device, const struct bench_probe *probe)
{
    static const uint32_t codes[PEAK_COUNT] = {[PEAK_FP32] = CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                                               [PEAK_FP64] = CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
                                               [PEAK_FP16] = CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF,
                                               [PEAK_MIXED] = CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT,
                                               [PEAK_INTEGER] = CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
                                               [PEAK_INT8] = CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR,
                                               [PEAK_INT16] = CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT,
                                               [PEAK_INT24] = CL_DEVICE_NATIVE_VECTOR_WIDTH_INT,
                                               [PEAK_INT64] = CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG};
    return codes[probe->peak] ? bench_native_lanes(device, codes[probe->peak]) : 1;
}

static uint64_t lanes(const struct device *device, const struct bench_probe *probe)
{
    if (probe->is_packed)
        return packed_lanes(probe);
    return MAX(native_lanes(device, probe), probe->peak == PEAK_FP16 ? 2 : 1);
}

/* On a GPU, the loop's own instructions take time from the arithmetic, so a round is long. But some
 * types need several instructions for a multiply-add, and are slower with so much code. */
static uint64_t steps(const struct device *device, const struct bench_probe *probe)
{
    if (bench_is_vector_cpu(device))
        return 4;
    if (device->type == DEVICE_CPU || probe->peak == PEAK_INT64 || probe->peak == PEAK_MIXED)
        return 8;
    return probe->peak == PEAK_INT8 || probe->peak == PEAK_INT16 ? 16 : 64;
}

static enum bench_fit support(const struct device *device, const struct bench_probe *probe)
{
    uint64_t nvidia = nvidia_capability(device);
    if (probe->is_packed) /* NVIDIA has no instruction that multiplies packed integers */
        return nvidia || native_lanes(device, probe) >= packed_lanes(probe) ? FIT_NEEDLESS
                                                                            : FIT_RUN;
    switch (probe->peak) {
    case PEAK_FP64:
        return device_has(device, FEATURE_DOUBLES) ? FIT_RUN : FIT_LACKING;
    case PEAK_FP16:
    case PEAK_MIXED: /* NVIDIA's newer drivers compute with halves, but do not list the extension */
        if (device_has(device, FEATURE_HALVES))
            return FIT_RUN;
        return nvidia >= FIRST_WITH_HALVES ? FIT_TRY : FIT_LACKING;
    case PEAK_INT64:
        return str_equal(device_text(device, CL_DEVICE_PROFILE), "EMBEDDED_PROFILE") &&
                       !has_extension(device, "cles_khr_int64")
                   ? FIT_LACKING
                   : FIT_RUN;
    case PEAK_DOT8:
        if (nvidia >= FIRST_WITH_DP4A)
            return FIT_TRY;
        return has_extension(device, "cl_khr_integer_dot_product") ? FIT_RUN : FIT_LACKING;
    default:
        return FIT_RUN;
    }
}

/* Kernels with the same number share a build. One that needs a rare extension must not make the
 * others fail. */
static int program_number(const struct bench_probe *probe)
{
    if (probe->peak == PEAK_DOT8)
        return 2;
    return probe->peak == PEAK_FP16 || probe->peak == PEAK_MIXED;
}

static void define_kernels(struct bench_trial *trial)
{
    const struct device *device = trial->device;
    experiment_drop_section(&trial->experiment, SECTION_DEFINES, "");
    for (size_t i = 0; i < trial->probe_count; i++) {
        const struct bench_probe *probe = &trial->all_probes[i];
        if (probe->fit != bench_fit_arithmetic || (trial->builds_apart && probe != trial->probe) ||
            program_number(probe) != program_number(trial->probe) ||
            !peak_is_wanted(probe->peak, trial->with_extras) ||
            !bench_fit_runs(support(device, probe)))
            continue;
        trial_set(trial, DEFINE_KEY(label_format("%s_LANES", probe->variant).text),
                  lanes(device, probe));
        trial_set(trial, DEFINE_KEY(label_format("%s_STEPS", probe->variant).text),
                  steps(device, probe));
    }
}

static void fit_dot_products(struct bench_trial *trial)
{
    trial_set(trial, PARAM_KEY("products"), 4);
    if (nvidia_capability(trial->device) >= FIRST_WITH_DP4A)
        trial_set(trial, DEFINE_KEY("BY_DP4A"), 1);
    else if (str_starts(device_text(trial->device, CL_DEVICE_VERSION), "OpenCL 3"))
        experiment_set(&trial->experiment, EXPERIMENT_KEY("options"), "-cl-std=CL3.0");
}

enum bench_fit bench_fit_arithmetic(struct bench_trial *trial)
{
    const struct device *device = trial->device;
    const struct bench_probe *probe = trial->probe;
    /* PoCL compiles groups of one sooner. Other drivers fill a CPU's vectors with work-items. */
    uint64_t on_cpu = device_is_pocl(device) && bench_is_vector_cpu(device) ? 1 : 16;
    uint64_t wanted = device->type == DEVICE_CPU ? on_cpu : 256;
    uint64_t group = bench_group_within(device, wanted);
    define_kernels(trial);
    experiment_set(&trial->experiment, STEP_KEY("chains", "kernel"),
                   label_format("MAD_%s", probe->variant).text);
    trial_set(trial, PARAM_KEY("lanes"), lanes(device, probe));
    trial_set(trial, PARAM_KEY("steps"), steps(device, probe));
    trial_set(trial, PARAM_KEY("group"), group);
    trial_fill_units(trial, group);
    if (probe->peak == PEAK_INT8 || probe->peak == PEAK_DOT8)
        trial_set(trial, PARAM_KEY("mask"), UINT8_MAX);
    if (probe->peak == PEAK_INT16)
        trial_set(trial, PARAM_KEY("mask"), UINT16_MAX);
    if (probe->peak == PEAK_DOT8)
        fit_dot_products(trial);
    return support(device, probe);
}
