#include "core/plan/peaks.h"

const struct peak_info peak_infos[PEAK_COUNT] = {
    [PEAK_FP32] = {"fp32_gflops", "fp32", "GFLOPS", "Multiply-adds on floats, each counted as two"},
    [PEAK_FP64] = {"fp64_gflops", "fp64", "GFLOPS",
                   "Multiply-adds on doubles, each counted as two"},
    [PEAK_INTEGER] = {"int_giops", "int", "GIOPS",
                      "Multiply-adds on 32-bit integers, each counted as two"},
    [PEAK_MEMORY] = {"memory_gbps", "memory", "GB/s",
                     "A kernel reading far more than the caches hold"},
    [PEAK_WRITE] = {"write_gbps", "write", "GB/s",
                    "clEnqueueWriteBuffer, from ordinary host memory"},
    [PEAK_READ] = {"read_gbps", "read", "GB/s", "clEnqueueReadBuffer, into ordinary host memory"},
    [PEAK_LAUNCH] = {"launch_us", "launch", "µs", "Enqueueing one work-item and waiting for it"},
};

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
                                .peak_gbps = peaks->values[PEAK_MEMORY],
                                .peak_gflops = peaks->values[arithmetic],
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
