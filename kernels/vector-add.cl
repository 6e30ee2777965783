// Each work-item adds one element of a and b.
__kernel void vector_add(__global const int *a,
                         __global const int *b,
                         __global int *output)
{
    size_t i = get_global_id(0);
    output[i] = a[i] + b[i];
}
