// The index is computed from the row and the column.
__kernel void grid_add(__global const int *a,
                       __global const int *b,
                       __global int *result)
{
    size_t column = get_global_id(0);
    size_t row = get_global_id(1);
    size_t i = row * get_global_size(0) + column;
    result[i] = a[i] + b[i];
}
