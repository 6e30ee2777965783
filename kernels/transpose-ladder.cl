// Four ways to swap rows and columns, and a plain copy to
// compare with. `in` is w wide and h high.
#define IN_GROUPS(x, y) \
    __attribute__((reqd_work_group_size(x, y, 1)))

// 1. Neighbouring work-items read along a row, but write
// down a column: each to another line of memory.
__kernel void naive(__global const float *in,
                    __global float *out1, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h)
        out1[x * h + y] = in[y * w + x];
}

// 2. A group turns a tile over in local memory, so that
// both its reads and its writes run along rows.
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

// 3. On a GPU, a column of that tile lies in few banks of
// local memory. A spare column spreads it over many.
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

// 4. Each work-item moves four elements of a larger tile,
// so more loads are under way between barriers.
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

// The same bytes, not turned: a time to aim for.
__kernel void copy(__global const float *in,
                   __global float *same, int w, int h)
{
    int i = get_global_id(0), range = get_global_size(0);
    for (int k = 0; k < 4; k++, i += range)
        if (i < w * h)
            same[i] = in[i];
}
