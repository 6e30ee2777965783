__kernel void copy(__global const int *in, __global int *out, __global float2 *pair, __global int *grid,
                   __global int *open, __global int *none, __local int *tile)
{
    int i = get_global_id(0), me = get_local_id(0);
    out[i] = i ? in[i] : -1;
    if (i == 0) {
        pair[0].y = 2.5f;
        grid[2] = grid[3] = 7;
    }
}
