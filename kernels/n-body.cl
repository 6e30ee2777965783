// Host and device must use the same struct layout. This
// one has 24 bytes, not 20: a float2 is aligned to 8.
typedef struct {
    float2 pos, vel;
    float mass;
} Body;

// Every body attracts every other. The result goes to a
// second buffer, because others still read the old one.
__kernel void move(__global const Body *bodies,
                   __global Body *moved,
                   int n, float dt, float soft)
{
    int i = get_global_id(0);
    Body me = bodies[i];
    float2 pull = 0;
    for (int k = 0; k < n; k++) {
        // `soft` keeps the force finite at distance 0.
        float2 d = bodies[k].pos - me.pos;
        float near = rsqrt(dot(d, d) + soft * soft);
        pull += d * (bodies[k].mass * near * near * near);
    }
    // Using the new velocity keeps the orbits stable.
    me.vel += dt * pull;
    me.pos += dt * me.vel;
    moved[i] = me;
}

// Each work-item adds up the light at one pixel, so there
// is no race condition. Body 0 is drawn in the middle.
__kernel void draw(__global const Body *moved,
                   __global float4 *sky, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    int side = get_global_size(0);
    float2 pixel = (float2)(x - side / 2, side / 2 - y);
    float2 here = moved[0].pos + pixel * 2.4f / side;

    float stars = 0, sun = 0;
    for (int k = 0; k < n; k++) {
        float2 d = moved[k].pos - here;
        float glow = 1 / (1 + 2000 * dot(d, d));
        if (k == 0)
            sun = 8 * glow;
        else
            stars += glow * glow;
    }
    float3 rgb = sun * (float3)(1, 0.6f, 0.2f) +
                 stars * (float3)(0.6f, 0.9f, 1.5f);
    sky[y * side + x] = (float4)(fmin(rgb, 1.0f), 1);
}
