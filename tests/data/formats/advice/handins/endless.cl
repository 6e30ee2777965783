__kernel void copy(__global const int *in, __global int *out, __global float2 *pair, __global int *grid,
                   __global int *open, __global int *none, __local int *tile)
{
    int i = get_global_id(0), me = get_local_id(0);
    while (((volatile __global const int *)in)[0])
        ;
}
