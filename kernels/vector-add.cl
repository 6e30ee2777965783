// Each work-item adds the pair at its global id.
__kernel void vector_add(__global const int *a,
                         __global const int *b,
                         __global int *output)
{
    size_t i = get_global_id(0);
    output[i] = a[i] + b[i];
}
