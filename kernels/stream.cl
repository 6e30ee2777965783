// These four kernels compute almost nothing. So their
// times show the memory bandwidth of the device.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

__kernel void copy(__global const real *a,
                   __global real *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i];
}

__kernel void mul(__global real *b,
                  __global const real *c, real scale)
{
    size_t i = get_global_id(0);
    b[i] = scale * c[i];
}

__kernel void add(__global const real *a,
                  __global const real *b,
                  __global real *c)
{
    size_t i = get_global_id(0);
    c[i] = a[i] + b[i];
}

__kernel void triad(__global real *a,
                    __global const real *b,
                    __global const real *c, real scale)
{
    size_t i = get_global_id(0);
    a[i] = b[i] + scale * c[i];
}
