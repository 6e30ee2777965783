__kernel void scale(__global int *x)
{
    // TODO
}
