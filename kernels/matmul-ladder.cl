// Four ways to multiply two n by n matrices. A work-group
// has T by T work-items. The experiment defines T.
#define IN_GROUPS \
    __attribute__((reqd_work_group_size(T, T, 1)))

// 1. Each work-item computes one element. Neighbours take
// different rows, so their accesses are not coalesced.
__kernel void naive(__global const float *a,
                    __global const float *b,
                    __global float *c1, int n)
{
    int row = get_global_id(0), col = get_global_id(1);
    if (row >= n || col >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c1[row * n + col] = sum;
}

// 2. Only the ids are swapped. Now neighbours read the
// same element of a, and neighbouring elements of b.
__kernel void coalesced(__global const float *a,
                        __global const float *b,
                        __global float *c2, int n)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row >= n || col >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c2[row * n + col] = sum;
}

// An element outside the matrix counts as 0.
float at(__global const float *m, int row, int col, int n)
{
    return row < n && col < n ? m[row * n + col] : 0;
}

// 3. A work-group copies a tile of a and a tile of b to
// local memory. It uses each element T times.
__kernel IN_GROUPS
void tiled(__global const float *a,
           __global const float *b,
           __global float *c3, int n)
{
    __local float ta[T][T], tb[T][T];
    int x = get_local_id(0), col = get_global_id(0);
    int y = get_local_id(1), row = get_global_id(1);
    float sum = 0;
    for (int t = 0; t < n; t += T) {
        ta[y][x] = at(a, row, t + x, n);
        tb[y][x] = at(b, t + y, col, n);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++)
            sum += ta[y][k] * tb[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && col < n)
        c3[row * n + col] = sum;
}

// 4. Each work-item keeps 4 by 4 results in registers.
// It does 16 multiplications for each two float4 reads.
__kernel IN_GROUPS
void registers(__global const float *a,
               __global const float *b,
               __global float *c4, int n)
{
    __local float4 ta[T][T], tb[T][T];
    int x = get_local_id(0), col = 4 * get_global_id(0);
    int y = get_local_id(1), row = 4 * get_global_id(1);
    float4 sum[4] = {0}; // four rows
    for (int t = 0; t < n; t += T) {
        ta[y][x] = (float4)(at(a, row, t + x, n),
                            at(a, row + 1, t + x, n),
                            at(a, row + 2, t + x, n),
                            at(a, row + 3, t + x, n));
        tb[y][x] = (float4)(at(b, t + y, col, n),
                            at(b, t + y, col + 1, n),
                            at(b, t + y, col + 2, n),
                            at(b, t + y, col + 3, n));
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < T; k++) {
            float4 down = ta[y][k], across = tb[k][x];
            sum[0] += down.s0 * across;
            sum[1] += down.s1 * across;
            sum[2] += down.s2 * across;
            sum[3] += down.s3 * across;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int r = 0; r < 4; r++) {
        float four[4];
        vstore4(sum[r], 0, four);
        for (int c = 0; c < 4; c++)
            if (row + r < n && col + c < n)
                c4[(row + r) * n + col + c] = four[c];
    }
}
