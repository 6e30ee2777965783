// Appends a value to a list, whose length is in log[0].
__kernel void note(__global long *log, long value)
{
    log[++log[0]] = value;
}

__kernel void note_real(__global float *reals, __global long *log, float real)
{
    reals[log[0]++] = real;
}

__kernel void note_pair(__global long *log, int2 pair)
{
    log[++log[0]] = 100 * pair.x + pair.y;
}

__kernel void mark(__global int *marks)
{
    marks[get_global_id(0)] += get_local_size(0);
}

__kernel void grow(__global const int *u, __global int *v, int shift)
{
    int i = get_global_id(0);
    v[i + shift] = u[i] + 1;
}

__kernel void halve(__global float *change)
{
    change[get_global_id(0)] /= 2;
}

__kernel void race(__global int *marks, int k)
{
    marks[k == 3 ? 0 : get_global_id(0)] = get_global_id(0);
}

__kernel void fail(volatile __global int *marks, int k, int crashes)
{
    if (k == 6 && crashes)
        *(volatile __global int *)((ulong)k << 44) = 1;
    while (k == 6)
        marks[0]++;
}

__kernel void brighten(__read_only image2d_t u, __write_only image2d_t v, sampler_t how)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(v, at, read_imagef(u, how, at) + 1);
}
