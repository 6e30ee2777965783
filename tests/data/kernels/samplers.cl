kernel void by_int(read_only image2d_t src, sampler_t smp, global float4 *out, int x)
{
    out[0] = read_imagef(src, smp, (int2)(x, 0));
}

kernel void by_float(read_only image2d_t src, sampler_t smp, global float4 *out)
{
    out[0] = read_imagef(src, smp, (float2)(0.5f, 0.5f));
}

kernel void mixed(read_only image2d_t src, global float4 *out)
{
    out[0] = read_imagef(src, (int2)0) + convert_float4(read_imagei(src, (int2)0));
}

kernel void paint(write_only image2d_t dst, int x)
{
    write_imagef(dst, (int2)(x, 0), 1);
}

#ifdef MODE
kernel void wrapped(read_only image2d_t src, global float4 *out)
{
    const sampler_t smp = CLK_NORMALIZED_COORDS_FALSE | MODE | CLK_FILTER_NEAREST;
    out[0] = read_imagef(src, smp, (float2)(0.5f, 0.5f));
}
#endif
