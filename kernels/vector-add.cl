// One work-item adds one pair: its global id is the index.
__kernel void vector_add(__global const int *a,
                         __global const int *b,
                         __global int *output)
{
    size_t i = get_global_id(0);
    output[i] = a[i] + b[i];
}
