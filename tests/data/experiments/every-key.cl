#include "offset.h"

typedef struct {
    int low, high;
} span;

__kernel void gather(__global float *out, __global const float *grid, __global const int *list,
                     __global const char *word, __global const span *spans, __global void *spare,
                     __local float *scratch, float2 weights, span limits, int extra)
{
    size_t i = get_global_id(0) - get_global_offset(0);
    scratch[get_local_id(0)] = weights.x * grid[i] + weights.y * list[i];
    out[i] = scratch[get_local_id(0)] + word[i] + spans[i].high - spans[i].low + limits.high +
             extra + TILE + OFFSET + FROM_OPTIONS;
}

__kernel void widen(__global span *spans)
{
    spans[get_global_id(0)].high += 1;
}
