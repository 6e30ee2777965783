#include "engine/jobs/bench_probes.h"

#include "engine/jobs/bench_arithmetic.h"
#include "engine/jobs/bench_memory.h"

/* Times that are all equal still have a spread: one tick of the clock. */
static double spread_of(const struct timing_figures *times)
{
    return (double)MAX(times->spread, 1) / (double)MAX(times->median, 1);
}

static void keep_best_rate(struct peak_figure *best, double amount, const struct timing *timing)
{
    struct timing_figures times = timing_figures(timing);
    double rate = amount / (double)MAX(times.min, 1);
    if (rate > best->value)
        *best = (struct peak_figure){rate, spread_of(&times)};
}

static struct peak_figure median_microseconds(const struct timing *timing)
{
    struct timing_figures times = timing_figures(timing);
    return (struct peak_figure){(double)MAX(times.median, 1) / 1000, spread_of(&times)};
}

static void take_rate(const struct bench_probe *probe, const struct outcome *outcome,
                      struct peaks *peaks)
{
    for (size_t i = 0; i < outcome->result.timing_count; i++)
        keep_best_rate(&peaks->figures[probe->peak],
                       MAX(outcome->plan.steps[i].flops, outcome->plan.steps[i].bytes),
                       &outcome->result.timings[i]);
}

static void take_patterns(const struct bench_probe *probe, const struct outcome *outcome,
                          struct peaks *peaks)
{
    for (size_t i = 0; i < outcome->result.timing_count; i++) {
        const struct plan_step *step = &outcome->plan.steps[i];
        struct peak_figure *figure = &peaks->figures[probe->peak];
        if (str_equal(step->kernel, "read_laps") && peaks->working_set_count < MOST_WORKING_SETS)
            figure = &peaks->working_sets[peaks->working_set_count++];
        else if (str_equal(step->kernel, "read_misaligned"))
            figure = &peaks->figures[PEAK_MISALIGNED_READ];
        else if (str_equal(step->kernel, "write_misaligned"))
            figure = &peaks->figures[PEAK_MISALIGNED_WRITE];
        keep_best_rate(figure, step->bytes, &outcome->result.timings[i]);
    }
}

enum transfer_part { PART_WHOLE, PART_MAP, PART_COPY, PART_UNMAP };

static struct peak_figure transfer_rate(const struct outcome *outcome, enum command_kind kind,
                                        enum transfer_part part)
{
    struct pool scratch = {0};
    struct timing timing = {0};
    struct peak_figure best = {0};
    for (size_t i = 0; i < outcome->result.command_count; i++) {
        const struct command *command = &outcome->result.commands[i];
        const uint64_t times[] = {[PART_WHOLE] = command->end - command->start,
                                  [PART_MAP] = command->copy_start - command->start,
                                  [PART_COPY] = command->copy_end - command->copy_start,
                                  [PART_UNMAP] = command->end - command->copy_end};
        if (command->kind == kind)
            *POOL_APPEND(&scratch, timing.warm, timing.warm_count) = times[part];
    }
    keep_best_rate(&best, (double)plan_buffer_bytes(&outcome->plan.buffers[0]), &timing);
    pool_free(&scratch);
    return best;
}

static void take_transfers(const struct bench_probe *probe, const struct outcome *outcome,
                           struct peaks *peaks)
{
    peaks->figures[probe->peak] = transfer_rate(outcome, COMMAND_WRITE, PART_WHOLE);
    peaks->figures[probe->peak + 1] = transfer_rate(outcome, COMMAND_READ, PART_WHOLE);
}

/* A card may also keep such a buffer in the host's memory. Then the rate is beyond that of its own.
 */
static struct peak_figure unless_nothing_moved(struct peak_figure rate,
                                               const struct outcome *outcome,
                                               const struct peaks *peaks)
{
    double limit = peaks->figures[PEAK_MEMORY].value;
    bool is_shared = !bench_is_card(outcome->device) || (limit > 0 && rate.value > limit);
    return is_shared ? (struct peak_figure){.is_lacking = true} : rate;
}

static void take_mapping(const struct bench_probe *probe, const struct outcome *outcome,
                         struct peaks *peaks)
{
    struct peak_figure *figures = peaks->figures;
    take_transfers(probe, outcome, peaks);
    figures[PEAK_COPY_FROM_MAP] = transfer_rate(outcome, COMMAND_READ, PART_COPY);
    figures[PEAK_COPY_TO_MAP] = transfer_rate(outcome, COMMAND_WRITE, PART_COPY);
    figures[PEAK_MAP] =
        unless_nothing_moved(transfer_rate(outcome, COMMAND_READ, PART_MAP), outcome, peaks);
    figures[PEAK_UNMAP] =
        unless_nothing_moved(transfer_rate(outcome, COMMAND_WRITE, PART_UNMAP), outcome, peaks);
}

static void take_launch(const struct bench_probe *probe, const struct outcome *outcome,
                        struct peaks *peaks)
{
    struct pool scratch = {0};
    struct timing all = {0};
    for (size_t i = 0; i < outcome->result.timing_count; i++) {
        const struct timing *step = &outcome->result.timings[i];
        all.first = step->first;
        for (size_t k = 0; k < step->warm_count; k++)
            *POOL_APPEND(&scratch, all.warm, all.warm_count) = step->warm[k];
    }
    peaks->figures[probe->peak] = median_microseconds(&all);
    pool_free(&scratch);
}

static void take_dispatch(const struct bench_probe *probe, const struct outcome *outcome,
                          struct peaks *peaks)
{
    if (outcome->result.host_clock)
        peaks->figures[probe->peak].is_lacking = true;
    else
        take_launch(probe, outcome, peaks);
}

#define ARITHMETIC(file, kernel, peak)                                                             \
    file, bench_fit_arithmetic, take_rate, kernel, peak, .has_rounds = true

/* Those that share a build follow each other. */
const struct bench_probe bench_probes[] = {
    {ARITHMETIC("reals", "FLOAT", PEAK_FP32)},
    {ARITHMETIC("reals", "DOUBLE", PEAK_FP64)},
    {ARITHMETIC("integers", "UINT", PEAK_INTEGER)},
    {ARITHMETIC("integers", "UCHAR", PEAK_INT8)},
    {ARITHMETIC("integers", "UCHAR4", PEAK_INT8), .is_packed = true},
    {ARITHMETIC("integers", "USHORT", PEAK_INT16)},
    {ARITHMETIC("integers", "USHORT2", PEAK_INT16), .is_packed = true},
    {ARITHMETIC("integers", "INT24", PEAK_INT24)},
    {ARITHMETIC("integers", "ULONG", PEAK_INT64)},
    {ARITHMETIC("integers", "DOT", PEAK_DOT8)},
    {ARITHMETIC("halves", "HALF", PEAK_FP16)},
    {ARITHMETIC("halves", "MIXED", PEAK_MIXED)},
    {"stream", bench_fit_stream, take_rate, NULL, PEAK_MEMORY},
    {"patterns", bench_fit_patterns, take_patterns, NULL, PEAK_MEMORY_WRITE},
    {"local", bench_fit_local, take_rate, NULL, PEAK_LOCAL, .has_rounds = true},
    {"image", bench_fit_image, take_rate, NULL, PEAK_IMAGE},
    {"trip", bench_fit_transfers, take_transfers, "write", PEAK_WRITE},
    {"trip", bench_fit_transfers, take_transfers, "write-async", PEAK_ASYNC_WRITE},
    {"trip", bench_fit_transfers, take_mapping, "map", PEAK_MAPPED_WRITE},
    {"trip", bench_fit_launch, take_launch, NULL, PEAK_LAUNCH},
    {"trip", bench_fit_launch, take_dispatch, NULL, PEAK_DISPATCH},
};
const size_t bench_probe_count = COUNT_OF(bench_probes);
