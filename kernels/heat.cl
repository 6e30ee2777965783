// Heat spreads through a square plate. One launch is one
// time step: each cell moves a little towards its four
// neighbours. The new values go to a second buffer, because
// other work-items still read the old ones.
__kernel void diffuse(__global const float *u,
                      __global float *v,
                      int n, float rate)
{
    int x = get_global_id(0), y = get_global_id(1);
    int i = y * n + x;

    // Around the plate, the temperature is always 0.
    float left  = x > 0     ? u[i - 1] : 0.0f;
    float right = x < n - 1 ? u[i + 1] : 0.0f;
    float above = y > 0     ? u[i - n] : 0.0f;
    float below = y < n - 1 ? u[i + n] : 0.0f;

    float flow = left + right + above + below - 4.0f * u[i];
    v[i] = u[i] + rate * flow;
}
