#include "core/plan/peaks.h"

#include <math.h>
#include <stdlib.h>

#define NO_HALVES "The device lacks cl_khr_fp16"
#define SHARED_MEMORY "The device shares the host's memory"

/* clang-format off */
const struct peak_info peak_infos[PEAK_COUNT] = {
    [PEAK_FP32] = {"fp32_gflops", "fp32", "GFLOPS", "Multiply-adds on floats, counted as two"},
    [PEAK_FP64] = {"fp64_gflops", "fp64", "GFLOPS", "Multiply-adds on doubles", false, "The device lacks cl_khr_fp64"},
    [PEAK_FP16] = {"fp16_gflops", "fp16", "GFLOPS", "Multiply-adds on halves", true, NO_HALVES},
    [PEAK_MIXED] = {"mixed_gflops", "mixed", "GFLOPS", "Products of halves, added to floats", true, NO_HALVES},
    [PEAK_INTEGER] = {"int_giops", "int", "GIOPS", "Multiply-adds on 32-bit integers"},
    [PEAK_INT8] = {"int8_giops", "int8", "GIOPS", "Multiply-adds on 8-bit integers", true},
    [PEAK_INT16] = {"int16_giops", "int16", "GIOPS", "Multiply-adds on 16-bit integers", true},
    [PEAK_INT24] = {"int24_giops", "int24", "GIOPS", "The built-in function mad24", true},
    [PEAK_INT64] = {"int64_giops", "int64", "GIOPS", "Multiply-adds on 64-bit integers", true, "The device lacks 64-bit integers"},
    [PEAK_DOT8] = {"dot8_giops", "dot8", "GIOPS", "Dot products of uchar4, counted as 8", true, "The device lacks integer dot products"},
    [PEAK_MEMORY] = {"memory_gbps", "memory", "GB/s", "Reading far more than the caches hold"},
    [PEAK_MEMORY_WRITE] = {"memory_write_gbps", "memory write", "GB/s", "Writing far more than the caches hold", true},
    [PEAK_MISALIGNED_READ] = {"misaligned_read_gbps", "misaligned read", "GB/s", "Neighbours read 64 bytes apart", true},
    [PEAK_MISALIGNED_WRITE] = {"misaligned_write_gbps", "misaligned write", "GB/s", "Neighbours write 64 bytes apart", true},
    [PEAK_LOCAL] = {"local_gbps", "local memory", "GB/s", "Reading it without bank conflicts", true},
    [PEAK_IMAGE] = {"image_gbps", "image", "GB/s", "Reading a large image of float4 pixels", true, "The device lacks images"},
    [PEAK_WRITE] = {"write_gbps", "write", "GB/s", "clEnqueueWriteBuffer, from host memory"},
    [PEAK_READ] = {"read_gbps", "read", "GB/s", "clEnqueueReadBuffer, into host memory"},
    [PEAK_ASYNC_WRITE] = {"async_write_gbps", "async write", "GB/s", "A write that does not block, and a wait", true},
    [PEAK_ASYNC_READ] = {"async_read_gbps", "async read", "GB/s", "A read that does not block, and a wait", true},
    [PEAK_MAPPED_WRITE] = {"mapped_write_gbps", "mapped write", "GB/s", "Map a buffer, copy into it, and unmap", true},
    [PEAK_MAPPED_READ] = {"mapped_read_gbps", "mapped read", "GB/s", "Map a buffer, copy from it, and unmap", true},
    [PEAK_MAP] = {"map_gbps", "map", "GB/s", "Only the map of a mapped read", true, SHARED_MEMORY},
    [PEAK_COPY_FROM_MAP] = {"copy_from_map_gbps", "copy from map", "GB/s", "Only the memcpy of a mapped read", true},
    [PEAK_COPY_TO_MAP] = {"copy_to_map_gbps", "copy to map", "GB/s", "Only the memcpy of a mapped write", true},
    [PEAK_UNMAP] = {"unmap_gbps", "unmap", "GB/s", "Only the unmap of a mapped write", true, SHARED_MEMORY},
    [PEAK_LAUNCH] = {"launch_us", "launch", "µs", "Enqueueing one work-item and waiting"},
    [PEAK_DISPATCH] = {"dispatch_us", "dispatch", "µs", "From enqueueing to the kernel's start", true, "The driver lacks a real profiling clock"},
};
/* clang-format on */

bool peak_is_wanted(enum peak peak, bool with_extras)
{
    return with_extras || !peak_infos[peak].is_extra;
}

uint64_t working_set_bytes(size_t index)
{
    return (uint64_t)SMALLEST_WORKING_SET << index;
}

double peaks_fastest_working_set(const struct peaks *peaks)
{
    double fastest = 0;
    for (size_t i = 0; i < peaks->working_set_count; i++)
        fastest = MAX(fastest, peaks->working_sets[i].value);
    return fastest;
}

void peaks_keep_extras(struct peaks *peaks, const struct peaks *earlier)
{
    if (*peaks->extra_date.text)
        return;
    struct peaks merged = *earlier;
    merged.date = peaks->date;
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        if (!peak_infos[peak].is_extra)
            merged.figures[peak] = peaks->figures[peak];
    }
    *peaks = merged;
}

struct label peak_figure_text(const struct peak_figure *figure)
{
    return figure->value > 0 ? units_figure(figure->value)
                             : label_format("%s", figure->is_lacking ? "none" : "failed");
}

struct label peak_spread_text(const struct peak_figure *measurement)
{
    double percent = 100 * measurement->spread;
    if (percent <= 0)
        return (struct label){""};
    return label_format("%.*f%%", percent < 9.95, MAX(percent, 0.1));
}

/* As timing_differs, but no spread excuses a factor of two, since these are the best of many. A
 * record without spreads is taken to have had those of now. */
struct peak_change peak_change(enum peak peak, const struct peaks *now, const struct peaks *before)
{
    static const double noise_floor = 0.03;
    const struct peak_figure *new = &now->figures[peak];
    const struct peak_figure *old = &before->figures[peak];
    if (new->value <= 0 || old->value <= 0)
        return (struct peak_change){0};
    double noise = new->spread + (old->spread > 0 ? old->spread : new->spread);
    return (struct peak_change){peak >= PEAK_LAUNCH ? old->value / new->value
                                                    : new->value / old->value,
                                fabs(new->value - old->value) >
                                    CLAMP(noise, noise_floor, 0.5) * MAX(new->value, old->value)};
}

static int compare_figures(const void *a, const void *b)
{
    double first = ((const struct peak_figure *)a)->value;
    double second = ((const struct peak_figure *)b)->value;
    return (first > second) - (first < second);
}

struct peak_change peak_beside_twins(enum peak peak, const struct peaks *own,
                                     const struct peaks *const *twins, size_t count)
{
    static const double usual_gap = 0.1;
    struct pool scratch = {0};
    struct peak_figure *sorted = pool_alloc(&scratch, count + 1, sizeof *sorted);
    struct peaks middle = {0};
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (twins[i]->figures[peak].value > 0)
            sorted[known++] = twins[i]->figures[peak];
    }
    qsort(sorted, known, sizeof *sorted, compare_figures);
    /* An even number has two in the middle. A figure between them is the median of all. */
    middle.figures[peak] = sorted[known / 2];
    if (known)
        middle.figures[peak].value =
            CLAMP(own->figures[peak].value, sorted[(known - 1) / 2].value, sorted[known / 2].value);
    if (known >= 4) /* the twins' own scatter is noise too */
        middle.figures[peak].spread =
            MAX(sorted[known / 2].spread,
                (sorted[known - 1 - known / 4].value - sorted[known / 4].value) /
                    sorted[known / 2].value);
    pool_free(&scratch);
    struct peak_change change = peak_change(peak, own, &middle);
    change.is_clear &= fabs(change.speed - 1) > usual_gap;
    return change;
}

struct label peak_change_text(struct peak_change change)
{
    const char *word = change.speed > 1 ? "faster" : "slower";
    double ratio = MAX(change.speed, 1 / change.speed);
    return ratio < 2 ? label_format("%.0f%% %s", 100 * fabs(change.speed - 1), word)
                     : label_format("%s× %s", units_figure(ratio).text, word);
}

/* A step that takes doubles is assumed to compute in them. */
static enum peak arithmetic_of(const struct plan *plan, const struct plan_step *step)
{
    for (size_t i = 0; i < step->binding_count; i++) {
        if (!argument_takes_buffer(step->bindings[i].kind))
            continue;
        const struct type *type = &plan->buffers[step->bindings[i].buffer].type;
        for (size_t c = 0; c < type->component_count; c++) {
            if (type->components[c].scalar == SCALAR_DOUBLE)
                return PEAK_FP64;
        }
    }
    return PEAK_FP32;
}

struct roofline roofline_place(const struct peaks *peaks, const struct plan *plan, size_t index,
                               const struct work *work, uint64_t ns)
{
    const struct plan_step *step = &plan->steps[index];
    enum peak arithmetic = arithmetic_of(plan, step);
    struct roofline roofline = {.gbps = ns ? work->bytes / (double)ns : 0,
                                .gflops = ns ? work->flops / (double)ns : 0,
                                .peak_gbps = peaks->figures[PEAK_MEMORY].value,
                                .peak_gflops = peaks->figures[arithmetic].value,
                                .arithmetic = arithmetic};
    double of_memory = roofline.peak_gbps > 0 ? roofline.gbps / roofline.peak_gbps : 0;
    double of_arithmetic = roofline.peak_gflops > 0 ? roofline.gflops / roofline.peak_gflops : 0;
    roofline.is_memory_bound = of_memory > of_arithmetic;
    roofline.share = MAX(of_memory, of_arithmetic);
    return roofline;
}

struct label roofline_text(const struct roofline *roofline)
{
    double percent = 100 * roofline->share;
    struct label share = label_format(percent < 9.95 ? "%.2g%%" : "%.0f%%", percent);
    if (!roofline->is_memory_bound)
        return label_format("%s of the %s peak, %s GFLOPS", share.text,
                            peak_infos[roofline->arithmetic].label,
                            units_figure(roofline->peak_gflops).text);
    return label_format("%s of the memory's %s GB/s%s", share.text,
                        units_figure(roofline->peak_gbps).text,
                        percent >= 100.5 ? ": some data came from a cache" : "");
}
