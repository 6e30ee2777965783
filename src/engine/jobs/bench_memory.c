#include "engine/jobs/bench_memory.h"

#include "engine/platform/system.h"

#include <CL/cl.h>
#include <inttypes.h>

/* Less data than so many times the cache is partly read from there. */
enum { LEAST_CACHES = 3 };
/* Where a pass is long. A spread needs several. */
enum { FEWEST_PASSES = 5 };

static bool is_cpu(const struct bench_trial *trial)
{
    return trial->device->type == DEVICE_CPU;
}

/* A CPU with vector instructions is fastest if one work-item reads a long run of wide vectors. */
static bool reads_runs(const struct bench_trial *trial)
{
    return bench_is_vector_cpu(trial->device);
}

static uint64_t memory_lanes(const struct bench_trial *trial)
{
    return reads_runs(trial)
               ? MAX(bench_native_lanes(trial->device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT), 4)
               : 4;
}

static uint64_t stream_group(const struct bench_trial *trial)
{
    return bench_group_within(trial->device, reads_runs(trial) ? 1 : 256);
}

static uint64_t tile_group(const struct bench_trial *trial)
{
    enum { READS = 8 };
    uint64_t each = READS * memory_lanes(trial) * sizeof(uint32_t);
    uint64_t room = device_number(trial->device, CL_DEVICE_LOCAL_MEM_SIZE) / 2 / each;
    return bench_group_within(trial->device, MIN(reads_runs(trial) ? 16 : 256, room));
}

static bool builds_with(const struct bench_trial *trial, enum peak peak)
{
    return trial->builds_apart ? trial->probe->peak == peak
                               : peak_is_wanted(peak, trial->with_extras);
}

/* They are the same for all these probes, so one build serves them all. */
static void define_kernels(struct bench_trial *trial)
{
    uint64_t group = stream_group(trial);
    uint64_t reads = reads_runs(trial) ? 16384 : 32;
    experiment_drop_section(&trial->experiment, SECTION_DEFINES, "");
    trial_set(trial, DEFINE_KEY("GROUP"), group);
    trial_set(trial, DEFINE_KEY("LANES"), memory_lanes(trial));
    if (builds_with(trial, PEAK_MEMORY)) {
        trial_set(trial, DEFINE_KEY("READS"), reads);
        trial_set(trial, DEFINE_KEY("SPACING"), reads_runs(trial) ? reads : 1);
        trial_set(trial, DEFINE_KEY("STRIDE"), reads_runs(trial) ? 1 : group);
    }
    if (builds_with(trial, PEAK_MEMORY) || builds_with(trial, PEAK_MEMORY_WRITE))
        trial_set(trial, DEFINE_KEY("CHUNK_READS"),
                  SMALLEST_WORKING_SET / (group * memory_lanes(trial) * sizeof(uint32_t)));
    if (builds_with(trial, PEAK_MEMORY_WRITE))
        trial_set(trial, DEFINE_KEY("TRIPS"), reads_runs(trial) ? 16 : 4);
    if (builds_with(trial, PEAK_LOCAL))
        trial_set(trial, DEFINE_KEY("TILE_GROUP"), tile_group(trial));
    if (builds_with(trial, PEAK_IMAGE) && device_has(trial->device, FEATURE_IMAGES))
        trial_set(trial, DEFINE_KEY("WITH_IMAGES"), 1);
}

enum bench_fit bench_fit_local(struct bench_trial *trial)
{
    define_kernels(trial);
    trial_fill_units(trial, tile_group(trial));
    return FIT_RUN;
}

/* Whole mebibytes, and no more than the device and its machine can spare. */
static uint64_t affordable(const struct device *device, uint64_t wanted)
{
    uint64_t spare = device_host_memory(device) ? device_host_memory(device) / 6 : UINT64_MAX;
    uint64_t limit = MIN(device_number(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                         MIN(device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE) / 4, spare));
    return MAX(MIN(wanted, limit) / MEBIBYTE, 1) * MEBIBYTE;
}

/* NVIDIA's driver does not tell the size of its last cache, so a card gets a fixed, large size. */
static uint64_t beyond_caches(const struct device *device)
{
    enum { TIMES_THE_CACHE = 8 };
    uint64_t cache = device_number(device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    return CLAMP(TIMES_THE_CACHE * cache, (bench_is_card(device) ? 1024 : 256) * MEBIBYTE,
                 2048 * MEBIBYTE);
}

static uint64_t power_of_two_beyond_caches(const struct device *device)
{
    return power_of_two_within(affordable(device, 2 * beyond_caches(device) - 1));
}

static void warn_if_cached(struct bench_trial *trial, uint64_t bytes)
{
    uint64_t cache = device_number(trial->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    if (bytes < LEAST_CACHES * cache)
        findings_add(trial->findings, "launch-bench-fits-cache", SEVERITY_WARNING, NOWHERE,
                     "%s: only %s could be used, and the cache has %s, so the %s "
                     "figure may be too high",
                     bench_device_name(trial->device).text, units_bytes(bytes).text,
                     units_bytes(cache).text, peak_infos[trial->probe->peak].label);
}

/* A fast card reads the buffer so soon that the launch itself would count, so it takes laps. */
static uint64_t laps(const struct bench_trial *trial)
{
    enum { GFLOPS_PER_LAP = 8000, MOST_LAPS = 8 };
    return (uint64_t)CLAMP(trial->so_far->figures[PEAK_FP32].value / GFLOPS_PER_LAP, 1, MOST_LAPS);
}

enum bench_fit bench_fit_stream(struct bench_trial *trial)
{
    uint64_t bytes = affordable(trial->device, beyond_caches(trial->device));
    define_kernels(trial);
    warn_if_cached(trial, bytes);
    trial_set(trial, PARAM_KEY("bytes"), bytes);
    trial_set(trial, PARAM_KEY("laps"), laps(trial));
    trial->settings.has_scratch = true;
    trial->settings.setup_steps = 1;
    return FIT_RUN;
}

/* Adds a step with the settings of `model`, and returns its name. */
static struct label copy_step(struct bench_trial *trial, const char *model, const char *kernel,
                              size_t number)
{
    struct experiment *experiment = &trial->experiment;
    struct label name = label_format("%s%zu", model, number);
    for (size_t i = 0; i < experiment_section(experiment, SECTION_STEP, model)->count; i++) {
        struct setting setting = experiment_section(experiment, SECTION_STEP, model)->settings[i];
        experiment_set(experiment, STEP_KEY(name.text, setting.key), setting.value);
    }
    experiment_set(experiment, STEP_KEY(name.text, "kernel"), kernel);
    return name;
}

enum bench_fit bench_fit_patterns(struct bench_trial *trial)
{
    enum { SLOTS_BEFORE_LAPS = 2 };
    uint64_t bytes = power_of_two_beyond_caches(trial->device);
    size_t count = 1;
    define_kernels(trial);
    warn_if_cached(trial, bytes);
    trial->settings = (struct run_settings){.passes = FEWEST_PASSES, .has_scratch = true};
    trial_set(trial, PARAM_KEY("bytes"), bytes);
    trial_set(trial, PARAM_KEY("total"), bytes * laps(trial));
    trial_set(trial, PARAM_KEY("group"), bench_group_within(trial->device, 256));
    for (; count < MOST_WORKING_SETS && working_set_bytes(count) <= bytes; count++) {
        struct label step = copy_step(trial, "laps", "read_laps", count);
        trial_set(trial, STEP_KEY(step.text, "arg.chunks"), UINT64_C(1) << count);
        trial_set(trial, STEP_KEY(step.text, "arg.slot"), SLOTS_BEFORE_LAPS + count);
    }
    trial_set(trial, PARAM_KEY("slots"), SLOTS_BEFORE_LAPS + count);
    return FIT_RUN;
}

/* A CPU is slow with images, and takes no more of one than it needs to get past its cache. */
static uint64_t image_bytes(const struct bench_trial *trial)
{
    uint64_t cache = device_number(trial->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    uint64_t enough = power_of_two_within(MAX(cache * LEAST_CACHES * 2, 64 * MEBIBYTE));
    return MIN(power_of_two_beyond_caches(trial->device), is_cpu(trial) ? enough : UINT64_MAX);
}

enum bench_fit bench_fit_image(struct bench_trial *trial)
{
    enum { PIXEL_BYTES = 16, WIDEST = 8192, TILE_SHAPES = 3, NARROWEST_TILE = 4 };
    const struct device *device = trial->device;
    if (!device_has(device, FEATURE_IMAGES))
        return FIT_LACKING;
    uint64_t width =
        power_of_two_within(MIN(device_number(device, CL_DEVICE_IMAGE2D_MAX_WIDTH), WIDEST));
    uint64_t height = power_of_two_within(MIN(image_bytes(trial) / PIXEL_BYTES / width,
                                              device_number(device, CL_DEVICE_IMAGE2D_MAX_HEIGHT)));
    uint64_t group = bench_group_within(device, 256);
    size_t count = is_cpu(trial) ? 1 : TILE_SHAPES;
    define_kernels(trial);
    warn_if_cached(trial, width * height * PIXEL_BYTES);
    trial->settings =
        (struct run_settings){.passes = FEWEST_PASSES, .has_scratch = true, .setup_steps = 1};
    trial_set(trial, PARAM_KEY("width"), width);
    trial_set(trial, PARAM_KEY("height"), height);
    trial_set(trial, PARAM_KEY("slots"), count);
    trial_set(trial, PARAM_KEY("group"), MIN(group, 16));
    for (size_t i = 0; !is_cpu(trial) && i < count; i++) {
        struct label step = i ? copy_step(trial, "look", "look", i) : label_format("look");
        uint64_t across = MIN((uint64_t)NARROWEST_TILE << i, group);
        trial_set(trial, STEP_KEY(step.text, "arg.slot"), i);
        experiment_set(
            &trial->experiment, STEP_KEY(step.text, "local"),
            label_format("%" PRIu64 ", %" PRIu64, across, MIN(group / across, height)).text);
    }
    return FIT_RUN;
}

/* memcpy goes past the cache only with a large block, and is up to twice as fast then. Beside a
 * Xeon's 300 MiB of cache, 128 MiB were not enough. Only a CPU device tells the host's cache. */
enum bench_fit bench_fit_transfers(struct bench_trial *trial)
{
    bool maps = trial->probe->peak == PEAK_MAPPED_WRITE;
    uint64_t cache =
        is_cpu(trial) ? device_number(trial->device, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE) : UINT64_MAX;
    uint64_t mebibytes = maps ? CLAMP(cache / MEBIBYTE, 64, 256) : 64;
    size_t repeats = trial->with_extras && trial->probe->peak == PEAK_WRITE ? 8 : 4;
    define_kernels(trial);
    trial->settings = (struct run_settings){.transfer_repeats = repeats, .by_host_clock = true};
    trial_set(trial, PARAM_KEY("bytes"), affordable(trial->device, mebibytes * MEBIBYTE));
    experiment_set(&trial->experiment, BUFFER_KEY("words", "transfer"), trial->probe->variant);
    return FIT_RUN;
}

/* Each pass starts with a write, and the launch straight after a write takes longer. */
enum bench_fit bench_fit_launch(struct bench_trial *trial)
{
    enum { IN_A_ROW = 16 };
    bool until_start = trial->probe->peak == PEAK_DISPATCH;
    define_kernels(trial);
    trial->settings.times_until_start = until_start;
    trial->settings.by_host_clock = !until_start;
    /* NVIDIA's driver takes 5 µs to choose a local size, even for one work-item. */
    trial_set(trial, STEP_KEY("trip", "local"), 1);
    for (size_t i = 1; i < IN_A_ROW; i++)
        copy_step(trial, "trip", "trip", i);
    experiment_set(&trial->experiment, BUFFER_KEY("words", "expect"),
                   label_format("i + %d", IN_A_ROW).text);
    return FIT_RUN;
}
