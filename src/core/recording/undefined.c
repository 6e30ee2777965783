#include "core/recording/undefined.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

static bool overflows(const struct site *site, int64_t left, int64_t right)
{
    int64_t exact;
    bool is_beyond_long = site->operation == OPERATION_MULTIPLY
                              ? __builtin_mul_overflow(left, right, &exact)
                          : site->operation == OPERATION_DIVIDE
                              ? __builtin_mul_overflow(left, right == -1 ? -1 : 1, &exact)
                          : site->name[0] == '+' ? __builtin_add_overflow(left, right, &exact)
                                                 : __builtin_sub_overflow(left, right, &exact);
    return is_beyond_long || !scalar_holds(site->scalar, number_integer(exact));
}

static bool leaves_range(const struct site *site, double value)
{
    if (strstr(site->name, "_sat"))
        return false;
    double whole = strstr(site->name, "_rte")   ? nearbyint(value)
                   : strstr(site->name, "_rtp") ? ceil(value)
                   : strstr(site->name, "_rtn") ? floor(value)
                                                : trunc(value);
    const struct scalar_info *target = &scalars[site->scalar];
    double end = ldexp(1, 8 * (int)target->size - target->is_signed);
    return !(whole >= (target->is_signed ? -end : 0) && whole < end);
}

bool undefined_operation(const struct site *site, const void *left, const void *right,
                         struct recorded_fault *fault)
{
    size_t size = scalars[site->operand].size;
    for (size_t lane = 0; lane < site->lanes; lane++) {
        struct number a = scalar_load(site->operand, (const char *)left + lane * size);
        struct number b = right ? scalar_load(site->operand, (const char *)right + lane * size)
                                : number_integer(0);
        if (site->operation == OPERATION_CONVERT)
            fault->kind = leaves_range(site, a.real) ? FAULT_CONVERSION : FAULT_KIND_COUNT;
        else if (site->operation == OPERATION_DIVIDE && !b.bits)
            fault->kind = FAULT_DIVISION_BY_ZERO;
        else
            fault->kind = scalars[site->scalar].is_signed && overflows(site, a.integer, b.integer)
                              ? FAULT_OVERFLOW
                              : FAULT_KIND_COUNT;
        if (fault->kind != FAULT_KIND_COUNT) {
            fault->operands[0] = a;
            fault->operands[1] = b;
            return true;
        }
    }
    return false;
}

/* The suffix of the functions that suit the channels: read_imagef, read_imagei or read_imageui. */
static const char *suffix_for(uint32_t channel_type)
{
    if (channel_type >= CL_SIGNED_INT8 && channel_type <= CL_SIGNED_INT32)
        return "imagei";
    return channel_type >= CL_UNSIGNED_INT8 && channel_type <= CL_UNSIGNED_INT32 ? "imageui"
                                                                                 : "imagef";
}

static bool is_outside(const struct image_use *use, struct recorded_fault *fault)
{
    for (unsigned axis = 0; axis < use->rank; axis++) {
        double size = (double)use->size[axis];
        double at = use->coordinates[axis] * (use->sampler & SAMPLER_NORMALIZED ? size : 1);
        if (!(at >= 0 && at < size)) {
            fault->operands[0] = number_real(use->coordinates[axis]);
            fault->operands[1] = number_integer(axis);
            return true;
        }
    }
    return false;
}

bool undefined_image_use(const struct site *site, const struct image_use *use,
                         struct recorded_fault *fault)
{
    uint32_t addressing = use->sampler & SAMPLER_ADDRESSING;
    bool is_linear = use->sampler & SAMPLER_LINEAR;
    bool is_normalized = use->sampler & SAMPLER_NORMALIZED;
    bool repeats = addressing == SAMPLER_REPEAT || addressing == SAMPLER_MIRRORED_REPEAT;
    bool is_real = str_ends(site->name, "imagef") || str_ends(site->name, "imageh");
    const bool misuses[MISUSE_COUNT] = {
        [MISUSE_LINEAR_INTEGER_PIXELS] = is_linear && !is_real,
        [MISUSE_LINEAR_INTEGER_COORDINATES] = is_linear && !use->has_real_coordinates,
        [MISUSE_NORMALIZED_INTEGER_COORDINATES] = is_normalized && !use->has_real_coordinates,
        [MISUSE_REPEAT_NOT_NORMALIZED] = repeats && !is_normalized,
        [MISUSE_CHANNEL_TYPE] =
            !str_ends(is_real ? "imagef" : site->name, suffix_for(use->channel_type))};
    for (int misuse = 0; misuse < MISUSE_COUNT; misuse++) {
        if (misuses[misuse]) {
            fault->kind = FAULT_SAMPLER;
            fault->operands[0] = number_integer(use->sampler);
            fault->operands[1] = number_integer(misuse);
            return true;
        }
    }
    fault->kind = FAULT_OUTSIDE_IMAGE;
    return !addressing && is_outside(use, fault);
}
