__kernel void hold(__global float *functions, __global int *places, __global uchar *escapes, __global float2 *lanes,
                   __global int *npy, __global int *csv, __global int *raw, __global int *pgm, __global int *png,
                   __global uchar4 *ppm, __global float *seeded)
{
}

__kernel void sample(__read_only image2d_t picture, sampler_t edge, sampler_t wrap, __global float *samples)
{
    samples[0] = read_imagef(picture, edge, (float2)(1.0f, 0.5f)).x;
    samples[1] = read_imagef(picture, wrap, (float2)(1.25f, 0.5f)).x;
}
