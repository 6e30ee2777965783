// Each copies its inputs bit by bit, so that the results show what the host sent.
__kernel void reals(__global uint *out, __global const float *in)
{
    out[get_global_id(0)] = ((__global const uint *)in)[get_global_id(0)];
}

__kernel void untouched(__global float *a, __global float *b, __global float *c, __global int *d,
                        __global uint *e, __global long *f, __global ulong *g, __global half *h,
                        __global float3 *v, __global uchar *u, __global float *w)
{
}

__kernel void silent(void)
{
    printf("no buffers\n");
}
