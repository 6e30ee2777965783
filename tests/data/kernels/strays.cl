typedef struct { int id; float4 position; } particle;

__kernel void write_at(__global int *data, long at)
{
    data[at] = 1;
}

__kernel void read_at(__global const int *data, __global int *out, long at)
{
    out[0] = data[at];
}

__kernel void read_constant(__constant int *data, __global int *out, long at)
{
    out[0] = data[at];
}

__kernel void write_types(__global uchar *bytes, __global float3 *vectors, __global particle *p, int at)
{
    bytes[at] = 0;
    vectors[at] = 1;
    p[at].position = 1;
}

__kernel void smooth(__global const float *in, __global float *out)
{
    int i = get_global_id(0);
    float sum = in[i];
    sum += in[i - 1];
    sum += in[i + 1];
    out[i] = sum;
}

__kernel void wrapped(__global int *data)
{
    uint i = get_global_id(0);
    data[i - 1] = 1;
}

__kernel void first(__global int *data)
{
    data[get_global_id(0)] = 1;
}

__kernel void second(__global int *cells)
{
    cells[2 * get_global_id(0)] = 2;
}

__kernel void cast(__global float *data, int n)
{
    int i = get_global_id(0);
    if (4 * i + 3 < n)
        ((__global float4 *)data)[i] *= 2;
}

__kernel void cast_past(__global const float *data, __global float4 *out)
{
    out[get_global_id(0)] = ((__global const float4 *)data)[get_global_id(0)] * 2;
}

__kernel void guarded(__global const float *in, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0);
}

__kernel void wild(__global int *out, ulong address)
{
    *(__global int *)address = out[0];
}

__kernel void follow(__global const ulong *addresses)
{
    *(__global int *)addresses[4] = 1;
}

__kernel void divide(__global float *x, __global int *whole)
{
    size_t i = get_global_id(0);
    x[i] = 1 / x[i];
    whole[i] = 7 / whole[i];
}

// Clover, which has OpenCL C 1.1, builds neither of these.
#if __OPENCL_C_VERSION__ >= 120
__kernel void triples(__global float *data)
{
    size_t i = get_global_id(0);
    vstore3(vload3(i, data) * 2, i, data);
}

__kernel void greet(__global int *data)
{
    data[get_global_id(0) + 1] = 1;
    if (get_global_id(0) == 0)
        printf("hello %d\n", 7);
}
#endif

__kernel __attribute__((reqd_work_group_size(8, 4, 1))) void required(__global int *data)
{
    data[0] = 1;
}

__kernel void staged(__global int *data, __local int *tile)
{
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[0];
}
