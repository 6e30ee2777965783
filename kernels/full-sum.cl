// Each work-group adds its part of the first m numbers, and
// writes one sum. Work-groups cannot wait for each other,
// so the host launches the kernel again for those sums.
__kernel void add_groups(__global const uint *in,
                         __global uint *out,
                         __local uint *part, uint m)
{
    uint i = get_global_id(0), me = get_local_id(0);
    part[me] = i < m ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // The local size must be a power of two.
    uint size = get_local_size(0);
    for (uint gap = size / 2; gap > 0; gap /= 2) {
        if (me < gap)
            part[me] += part[me + gap];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        out[get_group_id(0)] = part[0];
}

// In the end one number is left.
__kernel void keep(__global const uint *in,
                   __global uint *total)
{
    total[0] = in[0];
}
