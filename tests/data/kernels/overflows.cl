#define N 65536

kernel void constants(global long *out) { out[0] = N * N; }
kernel void lanes(global int4 *x) { x[0] = (x[0].wzyx + N) * N; }
kernel void three(global long3 *x) { long3 v = x[0]; x[0] = LONG_MAX + v; }

kernel void wraps(global uint4 *x, global int4 *y, int n)
{
    x[0] = (x[0] + INT_MAX) * (uint4)n * (x[0] + INT_MAX);
    x[1] = convert_uint4(y[0] + INT_MAX / 2) * 4;
}
