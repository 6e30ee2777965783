typedef struct { char tag; float3 at; } padded;

__kernel void no_barrier(__global int *data)
{
    __local int tile[64];
    size_t l = get_local_id(0);
    tile[l] = data[get_global_id(0)];
    data[get_global_id(0)] = tile[63 - l];
}

__kernel void shift(__global int *data, int n)
{
    int i = get_global_id(0);
    if (i + 1 < n)
        data[i] = data[i + 1] + 1;
}

__kernel void unset_sum(__global const float *in, __global float *out)
{
    float sum;
    for (int k = 0; k < 4; k++)
        sum += in[k];
    out[get_global_id(0)] = sum;
}

__kernel void unset_tile(__global int *out)
{
    __local int unset[64];
    out[get_global_id(0)] = unset[get_local_id(0)];
}

__kernel void past_tile(__global int *out, __local int *scratch)
{
    scratch[get_local_id(0) + 1] = 1;
    out[get_global_id(0)] = 1;
}

__kernel void past_private(__global int *out, int at)
{
    int few[4] = {1, 2, 3, 4};
    out[get_global_id(0)] = few[at];
}

__kernel void past_global(__global int *out)
{
    out[get_global_id(0) + 1] = 1;
}

__kernel void reduce(__global const float *in, __global float *sums, __local float *scratch)
{
    size_t l = get_local_id(0);
    scratch[l] = in[get_global_id(0)];
    for (size_t half_size = get_local_size(0) / 2; half_size; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < half_size)
            scratch[l] += scratch[l + half_size];
    }
    if (l == 0)
        sums[get_group_id(0)] = scratch[0];
}

__kernel void histogram(__global const uint *in, __global uint *bins)
{
    __local uint own[16];
    size_t l = get_local_id(0);
    if (l < 16)
        own[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&own[in[get_global_id(0)] % 16]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < 16)
        atomic_add(&bins[l], own[l]);
}

__kernel void copy_padded(__global padded *out)
{
    padded one;
    one.tag = 1;
    one.at = (float3)(1, 2, 3);
    out[get_global_id(0)] = one;
}

__kernel void by_lanes(__global float4 *out, __global float3 *unit)
{
    float4 v;
    v.x = 1, v.y = 2, v.z = 3, v.w = 4;
    out[get_global_id(0)] = v;
    unit[get_global_id(0)] = normalize(cross(v.xyz, v.wzy));
}

inline float twice(float x)
{
    return 2 * x;
}

__kernel void calls_inline(__global float *data)
{
    data[get_global_id(0)] = twice(data[get_global_id(0)]);
}

__kernel void flag(__global int *found)
{
    found[0] = 1;
}

__kernel void reverse(__global const int *in, __global int *out, int n)
{
    out[get_global_id(0)] = in[n - 1 - get_global_id(0)];
}

__kernel void two_results(__global float *data)
{
    float cosine;
    float sine = sincos(data[get_global_id(0)], &cosine);
    data[get_global_id(0)] = sine + cosine;
}

__kernel void unset_index(__global int *out)
{
    uchar where;
    out[where] = 1;
}
