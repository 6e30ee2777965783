// Four ways to transpose a matrix, and a plain copy for
// comparison. `in` has w columns and h rows.
#define IN_GROUPS(x, y) \
    __attribute__((reqd_work_group_size(x, y, 1)))

// 1. Neighbouring work-items read along a row, but write
// down a column. So the writes are not coalesced.
__kernel void naive(__global const float *in,
                    __global float *out1, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h)
        out1[x * h + y] = in[y * w + x];
}

// 2. A work-group transposes a tile in local memory. Now
// both the reads and the writes go along rows.
__kernel IN_GROUPS(16, 16)
void tiled(__global const float *in,
           __global float *out2, int w, int h)
{
    __local float tile[16][16];
    int c = get_local_id(0), left = get_group_id(0) * 16;
    int r = get_local_id(1), top = get_group_id(1) * 16;
    if (left + c < w && top + r < h)
        tile[r][c] = in[(top + r) * w + left + c];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + c < h && left + r < w)
        out2[(left + r) * h + top + c] = tile[c][r];
}

// 3. On a GPU, reading a column of that tile causes bank
// conflicts. One unused column avoids most of them.
__kernel IN_GROUPS(16, 16)
void padded(__global const float *in,
            __global float *out3, int w, int h)
{
    __local float tile[16][16 + 1];
    int c = get_local_id(0), left = get_group_id(0) * 16;
    int r = get_local_id(1), top = get_group_id(1) * 16;
    if (left + c < w && top + r < h)
        tile[r][c] = in[(top + r) * w + left + c];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (top + c < h && left + r < w)
        out3[(left + r) * h + top + c] = tile[c][r];
}

// 4. Each work-item moves four elements of a larger tile.
// So more reads can overlap before the barrier.
__kernel IN_GROUPS(32, 8)
void batched(__global const float *in,
             __global float *out4, int w, int h)
{
    __local float tile[32][32 + 1];
    int c = get_local_id(0), left = get_group_id(0) * 32;
    int r = get_local_id(1), top = get_group_id(1) * 32;
    for (int k = 0; k < 32; k += 8)
        if (left + c < w && top + r + k < h)
            tile[r + k][c] =
                in[(top + r + k) * w + left + c];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; k += 8)
        if (top + c < h && left + r + k < w)
            out4[(left + r + k) * h + top + c] =
                tile[c][r + k];
}

// A copy of the same bytes. Its time is the goal.
__kernel void copy(__global const float *in,
                   __global float *same, int w, int h)
{
    int i = get_global_id(0), range = get_global_size(0);
    for (int k = 0; k < 4; k++, i += range)
        if (i < w * h)
            same[i] = in[i];
}
