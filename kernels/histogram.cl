// Counts how often each byte occurs. Work-items share the
// bins, so every update is atomic. Each work-group counts
// in local memory first, because atomics are faster there.
#define BINS 256

__kernel void histogram(__global const uchar *data,
                        __global uint *bins, int n)
{
    __local uint ours[BINS];
    int me = get_local_id(0), group = get_local_size(0);

    for (int b = me; b < BINS; b += group)
        ours[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // There may be fewer work-items than bytes.
    int range = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += range)
        atomic_inc(&ours[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int b = me; b < BINS; b += group)
        atomic_add(&bins[b], ours[b]);
}
