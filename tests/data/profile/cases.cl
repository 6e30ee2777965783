/* More access patterns. `in` and `out` hold 65,536 floats each. Each launch has 1,024 work-items in groups of 64,
   unless its row of the counters says otherwise. */
#define ARGS __global const float *in, __global float *out
#define IDS int i = get_global_id(0), l = get_local_id(0)

#define GLOBAL_READ(name, type, index) \
    __kernel void name(ARGS) { IDS; ((__global type *)out)[i] = ((__global const type *)in)[index]; }
#define GLOBAL_WRITE(name, type, index) \
    __kernel void name(ARGS) { IDS; ((__global type *)out)[index] = ((__global const type *)in)[i]; }
#define LOCAL_READ(name, type, active, index) \
    __kernel void name(ARGS) { \
        __local type part[512]; \
        IDS; \
        for (int k = 0; k < 512; k += 64) part[k + l] = ((__global const type *)in)[k + i]; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        if (active) ((__global type *)out)[i] = part[index]; \
    }
#define LOCAL_WRITE(name, type, active, index) \
    __kernel void name(ARGS) { \
        __local type part[512]; \
        IDS; \
        if (active) part[index] = ((__global const type *)in)[i]; \
        barrier(CLK_LOCAL_MEM_FENCE); \
        ((__global type *)out)[i] = part[l]; \
    }

GLOBAL_READ(read_float2_straight, float2, i)
GLOBAL_READ(read_float2_same, float2, 7)
GLOBAL_READ(read_float2_every_second, float2, 2 * i)
GLOBAL_READ(read_float2_repeat_4, float2, i % 4)
GLOBAL_READ(read_float2_repeat_16, float2, i % 16)
GLOBAL_READ(read_float2_pairs, float2, i / 2)
GLOBAL_READ(read_float2_shifted, float2, i + 1)
GLOBAL_READ(read_float2_interleaved, float2, i % 4 * 8 + i % 32 / 4)
GLOBAL_WRITE(write_float2_same, float2, 7)
GLOBAL_WRITE(write_float2_interleaved, float2, i / 32 * 32 + i % 4 * 8 + i % 32 / 4)
GLOBAL_READ(read_float4_straight, float4, i)
GLOBAL_READ(read_float4_same, float4, 7)
GLOBAL_READ(read_float4_every_second, float4, 2 * i)
GLOBAL_READ(read_float4_repeat_4, float4, i % 4)
GLOBAL_READ(read_float4_repeat_16, float4, i % 16)
GLOBAL_READ(read_float4_pairs, float4, i / 2)
GLOBAL_READ(read_float4_shifted, float4, i + 1)
GLOBAL_READ(read_float4_interleaved, float4, i % 4 * 8 + i % 32 / 4)
GLOBAL_WRITE(write_float4_same, float4, 7)
GLOBAL_WRITE(write_float4_interleaved, float4, i / 32 * 32 + i % 4 * 8 + i % 32 / 4)
GLOBAL_READ(read_uchar, uchar, i)
GLOBAL_READ(read_ushort, ushort, i)
GLOBAL_READ(read_double, double, i)
GLOBAL_READ(read_float8, float8, i)
GLOBAL_WRITE(write_same, float, 7)

LOCAL_READ(local_read_float2_straight, float2, 1, l)
LOCAL_READ(local_read_float2_same, float2, 1, i / 64)
LOCAL_READ(local_read_float2_every_second, float2, 1, 2 * l)
LOCAL_READ(local_read_float2_every_eighth, float2, 1, 8 * l)
LOCAL_READ(local_read_float2_pairs, float2, 1, l / 2)
LOCAL_READ(local_read_float2_pairs_apart, float2, 1, l / 2 * 2)
LOCAL_READ(local_read_float2_second_neighbours, float2, 1, l / 4 * 2 + l % 2)
LOCAL_READ(local_read_float2_repeat_4, float2, 1, l % 4)
LOCAL_READ(local_read_float2_repeat_8, float2, 1, l % 8)
LOCAL_READ(local_read_float2_repeat_16, float2, 1, l % 16)
LOCAL_READ(local_read_float2_halves, float2, 1, l / 16)
LOCAL_READ(local_read_float2_halves_apart, float2, 1, l / 16 * 16)
LOCAL_READ(local_read_float2_interleaved, float2, 1, l % 4 * 8 + l % 32 / 4)
LOCAL_READ(local_read_float2_mixed_pairs, float2, 1, l % 32 < 16 ? l / 2 : l / 4 * 2 + l % 2)
LOCAL_READ(local_read_float2_first_8, float2, l % 32 < 8, l)
LOCAL_READ(local_read_float2_first_16, float2, l % 32 < 16, l)
LOCAL_READ(local_read_float2_odd, float2, l & 1, l / 2)
LOCAL_READ(local_read_float2_one, float2, l % 32 == 0, l)
LOCAL_WRITE(local_write_float2_same, float2, 1, i / 64)
LOCAL_WRITE(local_write_float2_every_second, float2, 1, 2 * l)
LOCAL_WRITE(local_write_float2_pairs, float2, 1, l / 2)
LOCAL_WRITE(local_write_float2_first_8, float2, l % 32 < 8, l)
LOCAL_WRITE(local_write_float2_odd, float2, l & 1, l / 2)
LOCAL_READ(local_read_float4_straight, float4, 1, l)
LOCAL_READ(local_read_float4_same, float4, 1, i / 64)
LOCAL_READ(local_read_float4_every_second, float4, 1, 2 * l)
LOCAL_READ(local_read_float4_every_eighth, float4, 1, 8 * l)
LOCAL_READ(local_read_float4_pairs, float4, 1, l / 2)
LOCAL_READ(local_read_float4_pairs_apart, float4, 1, l / 2 * 2)
LOCAL_READ(local_read_float4_second_neighbours, float4, 1, l / 4 * 2 + l % 2)
LOCAL_READ(local_read_float4_repeat_4, float4, 1, l % 4)
LOCAL_READ(local_read_float4_repeat_8, float4, 1, l % 8)
LOCAL_READ(local_read_float4_repeat_16, float4, 1, l % 16)
LOCAL_READ(local_read_float4_halves, float4, 1, l / 16)
LOCAL_READ(local_read_float4_halves_apart, float4, 1, l / 16 * 16)
LOCAL_READ(local_read_float4_interleaved, float4, 1, l % 4 * 8 + l % 32 / 4)
LOCAL_READ(local_read_float4_mixed_pairs, float4, 1, l % 32 < 16 ? l / 2 : l / 4 * 2 + l % 2)
LOCAL_READ(local_read_float4_first_8, float4, l % 32 < 8, l)
LOCAL_READ(local_read_float4_first_16, float4, l % 32 < 16, l)
LOCAL_READ(local_read_float4_odd, float4, l & 1, l / 2)
LOCAL_READ(local_read_float4_one, float4, l % 32 == 0, l)
LOCAL_WRITE(local_write_float4_same, float4, 1, i / 64)
LOCAL_WRITE(local_write_float4_every_second, float4, 1, 2 * l)
LOCAL_WRITE(local_write_float4_pairs, float4, 1, l / 2)
LOCAL_WRITE(local_write_float4_first_8, float4, l % 32 < 8, l)
LOCAL_WRITE(local_write_float4_odd, float4, l & 1, l / 2)
LOCAL_READ(local_read_uchar, uchar, 1, l)
LOCAL_READ(local_read_ushort_apart, ushort, 1, 4 * l)
LOCAL_READ(local_read_double, double, 1, l)
LOCAL_READ(local_read_float8, float8, 1, l)
LOCAL_WRITE(local_write_same, float, 1, i / 64)

typedef struct { float x, y, z; } point;

static float fetch(__global const float *from, int index) { return from[index]; }
static __attribute__((noinline)) float fetch_apart(__global const float *from, int index) { return from[index]; }

__kernel void call_once(ARGS)
{
    IDS;
    out[i] = fetch(in, 2 * i);
}

__kernel void call_twice(ARGS)
{
    IDS;
    out[i] = fetch(in, i) + fetch(in, 4096 + 2 * i);
}

__kernel void call_in_branches(ARGS)
{
    IDS;
    if (i & 1)
        out[i] = fetch(in, i);
    else
        atomic_add((__global int *)out + 2048 + i, (int)fetch(in, 4096 + 2 * i));
}

__kernel void call_not_inlined(ARGS)
{
    IDS;
    if (i & 1)
        out[i] = fetch_apart(in, i);
    else
        atomic_add((__global int *)out + 2048 + i, (int)fetch_apart(in, 4096 + 2 * i));
}

__kernel void call_in_loop(ARGS)
{
    IDS;
    float sum = 0;
    #pragma unroll 1
    for (int k = 0; k < 4; k++)
        if ((i + k) % 3 == 0)
            sum += fetch(in, k * 1024 + i);
    out[i] = sum;
}

__kernel void loop_with_break(ARGS)
{
    IDS;
    float sum = 0;
    #pragma unroll 1
    for (int k = 0; k < 8; k++) {
        sum += in[k * 1024 + i];
        if (k == i % 8)
            break;
    }
    out[i] = sum;
}

__kernel void nested_loops(ARGS)
{
    IDS;
    float sum = 0;
    #pragma unroll 1
    for (int j = 0; j < 3; j++)
    #pragma unroll 1
        for (int k = 0; k <= (i + j) % 3; k++)
            sum += in[(j * 4 + k) * 1024 + i];
    out[i] = sum;
}

__kernel void partial_warp(ARGS)
{
    IDS;
    out[i] = in[i];
}

__kernel void same_twice(ARGS)
{
    IDS;
    out[i] = in[i] * in[i];
}

__kernel void vload2_global(ARGS)
{
    IDS;
    vstore2(vload2(i, in), i, out);
}

__kernel void vload3_global(ARGS)
{
    IDS;
    vstore3(vload3(i, in), i, out);
}

__kernel void vload4_global(ARGS)
{
    IDS;
    vstore4(vload4(i, in), i, out);
}

__kernel void vload4_shifted(ARGS)
{
    IDS;
    vstore4(vload4(i, in + 1), i, out);
}

__kernel void vload4_local(ARGS)
{
    IDS;
    __local float part[256];
    vstore4(((__global const float4 *)in)[i], l, part);
    barrier(CLK_LOCAL_MEM_FENCE);
    ((__global float4 *)out)[i] = vload4(63 - l, part);
}

__kernel void one_component(ARGS)
{
    IDS;
    out[i] = ((__global const float4 *)in)[i].y;
}

__kernel void struct_copy(ARGS)
{
    IDS;
    ((__global point *)out)[i] = ((__global const point *)in)[i];
}

__kernel void struct_member(ARGS)
{
    IDS;
    out[i] = ((__global const point *)in)[i].y;
}

__kernel void atomic_straight(ARGS)
{
    IDS;
    atomic_add((__global int *)out + i, l);
}

__kernel void atomic_apart(ARGS)
{
    IDS;
    atomic_add((__global int *)out + 32 * i, l);
}

__kernel void atomic_same(ARGS)
{
    IDS;
    atomic_add((__global int *)out, (int)in[i]);
}

__kernel void atomic_four(ARGS)
{
    IDS;
    atomic_add((__global int *)out + i % 4, l);
}

__kernel void atomic_used(ARGS)
{
    IDS;
    out[2048 + i] = atomic_add((__global int *)out + i, l);
}

__kernel void atomic_four_used(ARGS)
{
    IDS;
    out[2048 + i] = atomic_add((__global int *)out + i % 4, l);
}

__kernel void local_atomic_straight(ARGS)
{
    IDS;
    __local int part[64];
    part[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(part + l, i + (int)in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = part[l];
}

__kernel void local_atomic_same(ARGS)
{
    IDS;
    __local int part[64];
    part[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(part + i / 64, i + (int)in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = part[l];
}

__kernel void local_atomic_four(ARGS)
{
    IDS;
    __local int part[64];
    part[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(part + l % 4, i + (int)in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = part[l];
}

__kernel void local_atomic_one_bank(ARGS)
{
    IDS;
    __local int part[64];
    part[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(part + l % 2 * 32, i + (int)in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = part[l];
}

__kernel void local_atomic_every_second(ARGS)
{
    IDS;
    __local int part[64];
    part[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(part + 2 * l % 64, i + (int)in[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = part[l];
}
