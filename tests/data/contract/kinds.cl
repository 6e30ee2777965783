// A kernel for each part of the JSON, and for each kind of finding.
typedef struct {
    char tag;
    float2 place;
} particle;

__kernel void add(__global int *to, __global const int *from)
{
    to[get_global_id(0)] += from[get_global_id(0)];
}

__kernel void mixed(__global particle *all, __global char *text, __local int *scratch,
                    __global ulong *wide, __global float *odd)
{
    scratch[0] = 1;
    all[0].tag = scratch[0];
    text[0] = 'H';
    wide[0] = ULONG_MAX;
    odd[0] = NAN;
    odd[1] = INFINITY;
    odd[2] = -INFINITY;
    printf("hello %d\n", 7);
}

__kernel void overrun(__global int *out)
{
    out[get_global_id(0) + 1] = 1;
}

__kernel void crash(__global int *out)
{
    *(volatile __global int *)(size_t)out[0] = 1;
}

__kernel void spin(volatile __global int *stop)
{
    while (!stop[0])
        ;
}

__kernel void race(__global int *out)
{
    out[0] += 1;
}

__kernel void diverge(__global int *out)
{
    if (get_local_id(0) < 2)
        barrier(CLK_GLOBAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}

__kernel void unset(__global int *out)
{
    __local int tile[4];
    out[get_global_id(0)] = tile[get_local_id(0)];
}

__kernel void differ(__global int *out)
{
#ifdef cl_khr_fp64
    out[get_global_id(0)] = 1;
#else
    out[get_global_id(0)] = 2;
#endif
}
