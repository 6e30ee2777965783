// This kernel runs once for each work-item.
__kernel void twice(__global const int *in,
                    __global int *out)
{
    int i = 0; // TODO: use the global id
    out[i] = 2 * in[i];
}
