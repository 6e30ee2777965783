#include "core/profile/sample.h"

#include "core/plan/plan.h"

size_t sample_group(size_t groups, size_t first, size_t turn)
{
    /* With strides of the golden ratio, each new group falls into the largest gap. */
    size_t stride = (size_t)((double)groups * 0.6180339887498949);
    while (size_common_divisor(groups, stride) != 1)
        stride++;
    __extension__ typedef unsigned __int128 wide;
    return (size_t)((first + (wide)stride * turn) % groups);
}
