// Reads each pixel of a large image once. A pixel has four floats. They look random, so that a GPU
// cannot compress them, but they add up to x + y.
__kernel void paint(__write_only image2d_t picture)
{
    int x = get_global_id(0), y = get_global_id(1);
    uint noise = ((uint)x * 40503u ^ (uint)y * 9973u) * 2654435761u;
    float a = (float)(noise >> 16), b = (float)(noise & 0xffff);
    write_imagef(picture, (int2)(x, y), (float4)(a, b, (float)x - a, (float)y - b));
}

// A work-item reads 16 pixels of one row. Neighbouring work-items read neighbouring pixels.
__kernel void look(__read_only image2d_t picture, __global uint *verdicts, uint slot)
{
    const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
    int width = get_local_size(0);
    int x = get_group_id(0) * width * 16 + get_local_id(0), y = get_global_id(1);
    float4 sum = 0;
    for (int k = 0; k < 16; k++)
        sum += read_imagef(picture, exact, (int2)(x + k * width, y));
    give_verdict(sum.x + sum.y + sum.z + sum.w == (float)(16 * (x + y) + 120 * width), verdicts, slot);
}
