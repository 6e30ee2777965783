#define TILE 8

__kernel void add(__global const float *a, __global const float *b, __global float *sum, uint count)
{
    size_t i = get_global_id(0);
    if (i < count)
        sum[i] = a[i] + b[i];
}

__kernel void by_element(int n, __global const float *a, __global const float *b, __global float *c)
{
    int row = get_global_id(1), col = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

__kernel void by_row(int n, __global const float *a, __global const float *b, __global float *c,
                     __local float *column)
{
    int row = get_global_id(0);
    for (int col = 0; col < n; col++) {
        for (int k = get_local_id(0); k < n; k += get_local_size(0))
            column[k] = b[k * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * column[k];
        c[row * n + col] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

__kernel void by_tile(int n, __global const float *a, __global const float *b, __global float *c,
                      __local float *left, __local float *right)
{
    int x = get_local_id(0), y = get_local_id(1);
    int from_a = get_group_id(1) * TILE * n, from_b = get_group_id(0) * TILE;
    float sum = 0;
    for (int tile = 0; tile < n / TILE; tile++) {
        left[y * TILE + x] = a[from_a + y * n + x];
        right[y * TILE + x] = b[from_b + y * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += left[y * TILE + k] * right[k * TILE + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        from_a += TILE;
        from_b += TILE * n;
    }
    c[get_global_id(1) * n + get_global_id(0)] = sum;
}

__kernel void number(__global int *cells, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        cells[y * width + x] = 1;
}

__kernel void gather(__global const int *index, __global const float *from, __global float *to)
{
    to[get_global_id(0)] = from[index[get_global_id(0)]];
}

__kernel void single(__global int *answer)
{
    answer[2] = 42;
}

__kernel void one_too_many(__global int *data, int n)
{
    for (int i = 0; i <= n; i++)
        data[i] = i;
}

__kernel void grey(__global const uchar *rgb, __global const float *pairs, __global int *out)
{
    int at = 3 * get_global_id(0);
    out[get_global_id(0)] = rgb[at] + rgb[at + 1] + rgb[at + 2] + vload2(get_global_id(0), pairs).y;
}

__kernel void total(__global const int *in, __global int *sum, __global int *last)
{
    atomic_add(sum, in[get_global_id(0)]);
    *last = 9;
}

__kernel void row_of(__global int *rows, int width)
{
    int i = get_global_id(0);
    rows[i] = i / width;
}
