// Small kernels for the command line's tests, in one file so that they cost one build.
typedef struct {
    char tag;
    float2 place;
    int age;
} particle;

__kernel void saxpy(float alpha, __global const float *x, __global float *y)
{
    size_t i = get_global_id(0);
    y[i] = alpha * x[i] + y[i];
}

__kernel void add(__global int *to, int amount)
{
    to[get_global_id(0)] += amount;
}

__kernel void where(__global int *out)
{
    size_t x = get_global_id(0) - get_global_offset(0);
    size_t y = get_global_id(1) - get_global_offset(1);
    out[y * get_global_size(0) + x] =
        100 * get_local_size(0) + 10 * get_global_id(1) + get_global_id(0);
}

__kernel void wide(__global long *low, __global ulong *high, ulong top)
{
    high[0] = top;
    low[0] -= 1;
}

// The buffer's `type` says what it holds.
__kernel void keep(__global void *data)
{
}

__kernel void older(__global particle *all)
{
    all[get_global_id(0)].age += 1;
}

__kernel void say(__constant char *text, int length, int times)
{
    for (int n = 0; n < times; n++) {
        for (int i = 0; i < length; i++)
            printf("%c", text[i]);
    }
}

__kernel void spin(volatile __global int *stop)
{
    while (!stop[0])
        ;
}
