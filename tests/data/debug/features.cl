#include "helpers.h"

typedef struct {
    int id;
    float2 at;
} point;

__kernel void calls(__global int *out)
{
    int me = get_global_id(0), total = 0;
    for (int k = 0; k < 9; k++) {
        if (k == 1)
            continue;
        if (k > me)
            break;
        total += square(k);
    }
    out[me] = TWICE(total);
}

__kernel void types(__global const float *in, __global float *out)
{
    int me = get_global_id(0);
    __global const float *from = in + 4 * me;
    float4 v = vload4(0, from);
    point p;
    p.id = me;
    p.at = v.zw;
    float kept[2][2];
    kept[1][0] = p.at.y;
    v.x = kept[1][0];
    vstore4(v, me, out);
}

__kernel void count(__global int *total)
{
    atomic_add(total, (int)get_global_id(0));
}

__kernel void copy(__global const int *in, __global int *out)
{
    __local int tile[4];
    event_t copied = async_work_group_copy(tile, in + 4 * get_group_id(0), 4, 0);
    wait_group_events(1, &copied);
    out[get_global_id(0)] = tile[3 - get_local_id(0)];
}

__kernel void cube(__global int *out)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[(z * 4 + y) * 4 + x] = 100 * z + 10 * y + x;
}

__kernel void mirror(__read_only image2d_t in, __write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 pixel = read_imagef(in, (int2)(3 - at.x, at.y));
    write_imagef(out, at, pixel);
}

__kernel void stencil(__global const int *in, __global int *out, int n)
{
    int i = get_global_id(0);
    if (i > 0 && i < n)
        out[i] = in[i - 1] + in[i + 1];
}

__kernel void diverge(__global int *out)
{
    if (get_local_id(0) < 2)
        barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = 1;
}

__kernel void unset(__global int *out)
{
    int sum;
    sum += 1;
    out[get_global_id(0)] = sum;
}

__kernel void endless(__global int *out)
{
    for (uint k = 1; k; k |= 1)
        k += out[0] + 2;
    out[0] = 1;
}

__kernel void twice(__global const int *in, __global int *mid)
{
    mid[get_global_id(0)] = 2 * in[get_global_id(0)];
}

__kernel void pairs(__global const int *mid, __global int *out)
{
    int i = get_global_id(0);
    out[i] = mid[i] + mid[15 - i];
}

__kernel void shift(__global const int *u, __global int *v)
{
    int i = get_global_id(0);
    v[i] = u[(i + 1) % 8] + 100;
}

__kernel void flow(__global int *out)
{
    int me = get_global_id(0), n = me;
    while (n > 0)
        n--;
    switch (me) {
    case 0:
        n = 5;
        break;
    case 1:
        n = 6;
    default:
        n++;
    }
    if (me == 3)
        return;
    do {
        int n = square(me) + 1;
        out[me] = n;
    } while (++n < 2);
    out[me] += n;
}

__kernel void search(__global int *out)
{
    int me = get_global_id(0);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 2; x++)
            if (2 * y + x == me) {
                out[me] = square(x);
                return;
            }
    out[me] = -1;
}

__constant float weights[2] = {0.5f, 0.25f};

__kernel void literal(__global const float4 *in, __global float4 *out)
{
    out[0] = (float4)(in[1].xyz, weights[get_global_size(0)]);
}

/* Only the second work-group hangs. */
__kernel void stuck(__global volatile int *out)
{
    while (get_group_id(0) == 1 && out[0] >= 0)
        ;
    out[1] = 7;
}

__kernel void uneven(__global int *out)
{
    int me = get_local_id(0);
    for (int k = 0; k <= me; k++) {
        out[me] += k;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

__kernel void too_large(__global const float *in, __global int *out)
{
    out[0] = (int)in[0];
}

/* Oclgrind alone gets each of these wrong. */
__kernel void builtins(__global int4 *out)
{
    int4 v = (int4)(-5, 0, 3, 9) + (int)get_global_id(0);
    out[0] = 90 / max(v, 1);
    out[1] = min(v, 2);
    out[2] = clamp(v, -1, 4);
    out[3] = as_int4(min(as_uint4(v), 4u));
    out[4] = convert_int4(ldexp(convert_float4(v), 2));
    out[5] = convert_int4_rtn(convert_float4(v) / 2);
    out[6] = (int4)(convert_int_rtp(v.x / 2.0f), convert_uchar_rtp(v.x / 8.0f),
                    convert_char_sat_rtn(v.x * 100.1f), 1);
}
