__kernel void pairs(__global const int *in, __global int *out)
{
    size_t i = get_global_id(0); // SOLUTION
    out[i] = in[2 * i] + in[2 * i + 1] + EXTRA;
}
