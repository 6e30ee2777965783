// There may be more work-items than elements.
__kernel void add(__global const int *a,
                  __global const int *b,
                  __global int *out, int n)
{
    int i = get_global_id(0);
    // TODO: only if element i exists
    out[i] = a[i] + b[i];
}
