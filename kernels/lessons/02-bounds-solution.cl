// There may be more work-items than elements.
__kernel void add(__global const int *a,
                  __global const int *b,
                  __global int *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = a[i] + b[i];
}
