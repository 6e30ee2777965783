__kernel void pairs(__global const int *in, __global int *out)
{
    // TODO
}
