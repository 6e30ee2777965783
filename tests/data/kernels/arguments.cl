typedef unsigned short word;
typedef word index_type;
typedef float2 point;
typedef enum { RED, GREEN = 5, BLUE } colour;
enum sign { MINUS = -1, PLUS = 1 };
typedef __global float *float_pointer;

typedef struct { char tag; point at; } corner;
typedef struct { corner corners[2]; short sides[3]; long id; } box;
typedef struct __attribute__((packed)) { char tag; int value; } tight;
struct settings { uchar on; float scale; int4 shift; colour paint; };
typedef union { int whole; float real; } either;
typedef struct { int kind; union { int whole; float real; }; struct { short low, high; }; } tagged;
typedef struct { int cells[2][3]; } table;

__kernel void scalars(__global long *out, char a, uchar b, short c, ushort d, int e, uint f, long g,
                      ulong h, float x)
{
    out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f, out[6] = g;
    out[7] = h >> 1, out[8] = x * 4;
}

__kernel void steps(__global char *a, __global uchar *b, __global short *c, __global ushort *d,
                    __global int *e, __global unsigned int *f, __global long *g, __global ulong *h)
{
    size_t i = get_global_id(0);
    a[i]--, b[i]++, c[i]--, d[i]++, e[i]--, f[i]++, g[i]--, h[i]++;
}

__kernel void halves(__global half *x)
{
    size_t i = get_global_id(0);
    vstore_half(vload_half(i, x) * 2, i, x);
}

__kernel void vectors(__global char2 *a, __global ushort3 *b, __global float4 *c, __global long8 *d,
                      __global uchar16 *e, char2 p, ushort3 q, float4 r, long8 s, uchar16 t)
{
    size_t i = get_global_id(0);
    a[i] += p, b[i] += q, c[i] += r, d[i] += s, e[i] += t;
}

__kernel void aliases(__global index_type *index, __global colour *colours, float_pointer sums,
                      point at, colour paint, enum sign sign)
{
    size_t i = get_global_id(0);
    index[i]++;
    colours[i] = paint;
    sums[i] = sign * (at.x + at.y);
}

__kernel void boxes(__global box *p, __global tight *t, __global float *out)
{
    size_t i = get_global_id(0);
    out[i] = p[i].corners[1].at.y + p[i].sides[2] + p[i].id + t[i].value;
    t[i].tag = sizeof(box);
}

__kernel void by_value(__global float *out, struct settings s, tight t, box b)
{
    out[0] = s.on, out[1] = s.scale, out[2] = s.shift.w, out[3] = s.paint;
    out[4] = t.tag, out[5] = b.corners[1].at.x, out[6] = b.id;
}

__kernel void unions(__global either *e, __global tagged *t, __global table *m)
{
    e[0].real = 1.0f;
    t[0].kind = 1, t[0].whole = 2, t[0].low = 3, t[0].high = 4;
    m[0].cells[1][0] = 7;
}

__kernel void rows(__global int (*row)[4])
{
    row[get_global_id(0)][3] = 1;
}

__kernel void spaces(__global int *data, __constant int *weights, __local int *tile)
{
    size_t l = get_local_id(0);
    tile[l] = data[get_global_id(0)] * weights[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = tile[get_local_size(0) - 1 - l];
}

__kernel void untyped(__global void *data)
{
    ((__global int *)data)[get_global_id(0)] += 1;
}

__kernel void optional(__global int *out, __global const int *extra)
{
    out[0] = extra ? extra[0] : -1;
}

__kernel void rotate(__global int *length, int step)
{
    length[get_global_id(0)] += step;
}
