kernel void add(global int *x, int v) { x[get_global_id(0)] += v; }
kernel void negate(global long *x) { x[0] = -(x[0] - LONG_MAX - 1); }
kernel void quotient(global int *x, int v) { x[0] = (x[0] + INT_MIN) / v; }
kernel void lanes(global uint4 *x) { x[0] = (uint4)7 % x[0]; }
kernel void narrow(global uchar *x, float v) { x[0] = v; }
kernel void rounded(global char2 *x, float v) { x[0] = convert_char2_rte((float2)(0, v)); }

int scaled(int v)
{
    return v * 65536;
}

kernel void helper(global int *x) { x[get_global_id(0)] = scaled(get_global_id(0) * 1024); }

/* Each line is close to a mistake, and is none. */
kernel void defined(global long *out, int one, float huge)
{
    uint wraps = UINT_MAX * one;
    char small = 127 * one;
    short middle = SHRT_MAX * one;
    int4 hash = INT_MAX * one;
    out[0] = wraps * wraps + wraps - (0u - wraps);
    out[1] = small * small, out[1] += ++small;
    out[2] = (middle *= middle);
    out[3] = convert_int_sat(huge) + (long)convert_uchar_sat_rte(-huge) + convert_int_sat(huge * NAN);
    out[4] = (uchar)(255.9f * one) + (uint)(-0.9f * one) + (long)(int)(-2147483648.0f * one);
    out[5] = (char)(1000 * one) + convert_uchar(300 * one) + (one << 31 >> 40);
    out[6] = (INT_MAX - one + one) / one % INT_MIN + (long)INT_MIN / -one;
    out[7] = one > 1 ? 1 / (one - 1) : isinf(huge / (one - 1));
    out[8] = as_int4(as_uint4(hash) * 3u).x + (long)add_sat(hash.x, one) + mul_hi(hash.x, hash.y);
    out[9] = (out + 9 - out) * (ulong)LONG_MAX;
}

#define WIDTH 5
kernel void meant_whole(global float *x, int n)
{
    x[1 / 2] = n * 5 / 9 * 0.5f + (float)5 / 9 + 8 / 4 * x[1];
    x[2] = (n - WIDTH / 2) * 2.0f + WIDTH / 2 * x[3];
    int rest = 7 / 2;
    x[3] = rest;
}

#define HALF (1 / 2)
kernel void lost_fraction(global float *x)
{
    x[0] = HALF * x[1];
    x[1] = 4 / 3 * M_PI_F * x[2];
    x[2] = 9 / 5 * x[3] + 32;
}

kernel void odd_sum(global const int *in, global int *out, local int *part)
{
    int l = get_local_id(0);
    part[l] = in[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int left = get_local_size(0); left > 1; left = (left + 1) / 2) {
        if (l < left / 2)
            part[l] += part[l + (left + 1) / 2];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[l] = part[0];
}

/* Nobody reads the last sum. */
kernel void odd_scan(global const int *in, global int *out, local int *part)
{
    int l = get_local_id(0);
    part[l] = in[l];
    for (int gap = 1; gap < get_local_size(0); gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = l >= gap ? part[l - gap] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        part[l] += before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[l] = l ? part[l - 1] : 0;
}

/* In groups of 4 x 4, Oclgrind alone takes these two work-items for members of one group. */
kernel void neighbours(global int *out, int other)
{
    int x = get_global_id(0), y = get_global_id(1);
    if ((x == 0 && y == 2) || (x == 4 && y == 0))
        out[0] = x ? other : 1;
}

kernel void bytes_apart(global int *out, global int *count)
{
    ((global char *)out)[get_global_id(1) * 8 + get_global_id(0)] = 1;
    atomic_inc(count);
}
