__kernel void flip(__read_only image2d_t in, __write_only image2d_t out, sampler_t sampler)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, (int2)(get_image_width(in) - 1 - at.x, at.y), read_imagef(in, sampler, at));
}

__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void volume(__read_only image3d_t in, __global float *out, int width, int height)
{
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    out[(at.z * height + at.y) * width + at.x] = read_imagef(in, nearest, at).x;
}

__kernel void integers(__read_only image2d_t in, __write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagei(out, at, -convert_int4(read_imageui(in, nearest, at)));
}

__kernel void sample(__read_only image2d_t in, sampler_t sampler, __global float *out, float x)
{
    out[0] = read_imagef(in, sampler, (float2)(x, 0.5f)).x;
}
