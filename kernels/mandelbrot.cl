// Each work-item takes one complex number c. It repeats
// z = z * z + c until |z| > 2, and counts the rounds.
// Some points need many more rounds than others, so some
// work-groups take much longer than others.
__kernel void escape(__global int *rounds, float2 centre,
                     float zoom, int limit)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);
    float2 pixel = (float2)(x - width / 2, height / 2 - y);
    float2 c = centre + pixel * 3.6f / (zoom * width);

    float2 z = 0;
    int k = 0;
    while (k < limit && dot(z, z) <= 4) {
        z = c + (float2)(z.x * z.x - z.y * z.y,
                         2 * z.x * z.y);
        k++;
    }
    rounds[y * width + x] = k;
}

// A point that reached the limit is black. For the others,
// red, green and blue are three shifted cosine waves.
__kernel void paint(__global const int *rounds,
                    __global float4 *picture, int limit)
{
    int i = get_global_id(0);
    float3 phase = (float3)(2.2f, 2.8f, 3.7f);
    float3 rgb = 0.5f + 0.5f * cos(
        phase + 0.8f * sqrt((float)rounds[i]));
    if (rounds[i] == limit)
        rgb = 0;
    picture[i] = (float4)(rgb, 1);
}
