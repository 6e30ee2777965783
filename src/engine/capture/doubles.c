#include "engine/capture/doubles.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_LOOKED_AT = 1 << 16, FEWEST_VALUES = 3 };

static bool is_ordinary(double value)
{
    return fabs(value) >= 1e-12 && fabs(value) <= 1e12;
}

/* The low half of a double is the end of its fraction, so as a float it has any size at all. Real
 * floats may be integers' bits or stand for "no limit", so those prove nothing. */
static bool is_wild(float value)
{
    return isnormal(value) && !is_ordinary(value) && fabsf(value) < FLT_MAX / 4;
}

static bool is_multiple(double value, double step)
{
    return fabs(value) < 1e9 && fmod(value, step) == 0;
}

bool doubles_seem_to_fill(const void *bytes, size_t size, size_t *example)
{
    size_t count = size % sizeof(double) ? 0 : size / sizeof(double);
    size_t values = 0;
    size_t odd_doubles = 0;
    size_t wild_halves = 0;
    size_t round_doubles = 0;
    size_t odd_floats = 0;
    for (size_t i = 0; i < count; i += count / MOST_LOOKED_AT + 1) {
        double value;
        float halves[2];
        memcpy(&value, (const char *)bytes + i * sizeof value, sizeof value);
        memcpy(halves, &value, sizeof halves);
        if (value == 0)
            continue;
        if (!values++)
            *example = i;
        odd_doubles += !is_ordinary(value);
        wild_halves += is_wild(halves[0]);
        /* 1.0 and 3.0 show as the floats 0, 1.875, 0, 2.125. */
        round_doubles += halves[0] == 0 && is_multiple(value, 1.0 / 1024);
        odd_floats += !is_multiple(halves[1], 0.25);
    }
    return values >= FEWEST_VALUES && odd_doubles <= values / 50 &&
           (wild_halves * 4 >= values || (round_doubles == values && odd_floats * 4 >= values));
}
