/* Whether one operation has a result that OpenCL C does not define. */
#ifndef CLEXPLORE_RECORDING_UNDEFINED_H
#define CLEXPLORE_RECORDING_UNDEFINED_H

#include "core/recording/events.h"

/* A sampler's bits, as OpenCL C has them. */
enum {
    SAMPLER_NORMALIZED = 0x1,
    SAMPLER_ADDRESSING = 0xE, /* with 0 for CLK_ADDRESS_NONE */
    SAMPLER_REPEAT = 0x6,
    SAMPLER_MIRRORED_REPEAT = 0x8,
    SAMPLER_NEAREST = 0x10,
    SAMPLER_LINEAR = 0x20
};

/* A call of read_image or write_image. One without a sampler has SAMPLER_NEAREST. */
struct image_use {
    uint32_t sampler;
    uint32_t channel_type; /* CL_FLOAT, CL_UNORM_INT8, … */
    bool has_real_coordinates;
    unsigned rank;
    size_t size[3];
    double coordinates[3];
};

/* These set the fault's kind and operands, if they return true. For an operation, the site must be
 * one on signed integers, a division of integers, or a conversion from a real to an integer. */
bool undefined_operation(const struct site *site, const void *left, const void *right,
                         struct recorded_fault *fault);
bool undefined_image_use(const struct site *site, const struct image_use *use,
                         struct recorded_fault *fault);

#endif
