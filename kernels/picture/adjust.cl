// Changes the look of a picture. Each work-item makes
// one pixel: red, green, blue and alpha, from 0 to 255.
__kernel void adjust(__global const uchar4 *in,
                     __global uchar4 *out,
                     float brightness, float contrast,
                     float saturation,
                     int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float4 pixel = convert_float4(in[y * width + x]);
    float3 colour = pixel.xyz;
    float grey = dot(colour, (float3)(0.299f, 0.587f, 0.114f));
    colour = grey + (colour - grey) * saturation;
    colour = 128 + (colour - 128) * contrast;
    pixel.xyz = colour * brightness;
    out[y * width + x] = convert_uchar4_sat_rte(pixel);
}
