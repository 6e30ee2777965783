typedef struct { int id; float2 at; } point;

int twice(int x)
{
    return 2 * x;
}

__kernel void kinds(__global int *out)
{
    int i = get_global_id(0);
    point p = {i, (float2)(i, 0.5f)};
    int squares[3];
    for (int k = 0; k < 3; k++)
        squares[k] = k * k + i;
    int doubled = twice(p.id);
    out[i] = doubled + squares[2];
}

__kernel void diverges(__global int *out)
{
    int me = get_local_id(0);
    if (me < 3)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = me;
}

__kernel void overruns(__global const int *in, __global int *out)
{
    int i = get_global_id(0);
    out[i] = in[i] + in[i + 1];
}

__kernel void endless(__global volatile int *out)
{
    while (out[0] >= 0)
        out[1] = out[1] ^ 1;
}
