__kernel void sum(__global const int *in, __global int *out)
{
    __local int tile[4];
    int me = get_local_id(0);
    tile[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = 2; stride > 0; stride /= 2) {
        if (me < stride)
            tile[me] += tile[me + stride];
#ifndef NO_BARRIER
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
    if (me == 0)
        out[get_group_id(0)] = tile[0];
}
