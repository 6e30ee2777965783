// Runs once for each work-item.
__kernel void twice(__global const int *in,
                    __global int *out)
{
    int i = 0; // TODO: which work-item am I?
    out[i] = 2 * in[i];
}
