// Each work-item writes the pixel (x, y) of out.
__kernel void mirror(__global const int *in,
                     __global int *out,
                     int width, int height)
{
    int x = get_global_id(0);
    int y = 0;      // TODO: get the row
    out[x] = in[x]; // TODO: use y, and mirror x
}
