// Each work-item writes the pixel (x, y) of out.
__kernel void mirror(__global const int *in,
                     __global int *out,
                     int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    out[y * width + x] = in[y * width + width - 1 - x];
}
