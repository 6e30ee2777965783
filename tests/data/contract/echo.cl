// `echo` writes what it was built and launched with, so that each option's effect can be seen.
#ifdef HEADERS
#include "one.h"
#include "two.h"
#else
#define ONE 0
#define TWO 0
#endif
#ifndef A
#define A 0
#endif
#ifndef B
#define B 0
#endif

__kernel void count(__global int *out, int k)
{
    out[get_global_id(0)] = k + get_global_id(0);
}

__kernel void echo(__global int *out, int k)
{
    if (get_global_id(0) != get_global_offset(0) || get_global_id(1) != get_global_offset(1))
        return;
    out[0] = 100 * get_global_size(1) + get_global_size(0);
    out[1] = 100 * get_local_size(1) + get_local_size(0);
    out[2] = 100 * get_global_offset(1) + get_global_offset(0);
    out[3] = k;
    out[4] = A;
    out[5] = B;
    out[6] = ONE + TWO;
}
