// One pass of a Gaussian blur, in the direction `dir`.
// The blur is separable: a horizontal pass and a vertical
// pass give the same result as one 2-D filter.
__kernel void blur(read_only image2d_t in,
                   write_only image2d_t out,
                   sampler_t edges, int2 dir,
                   int radius, float sigma,
                   int width, int height)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= width || at.y >= height)
        return;

    // The sampler handles positions outside the picture,
    // so the loop needs no bounds check.
    float4 sum = 0;
    float total = 0;
    for (int k = -radius; k <= radius; k++) {
        float bell = exp(-k * k / (2 * sigma * sigma));
        sum += bell * read_imagef(in, edges, at + k * dir);
        total += bell;
    }
    write_imagef(out, at, sum / total);
}
