/* The first kernel belongs to formats/experiment-2.ini. The others copy, so that a test chooses
 * each result. */
kernel void almost(global const float *in, global float *near, global float *next)
{
    int i = get_global_id(0);
    near[i] = in[i] * 1.001f + 0.005f;
    next[i] = nextafter(in[i], 100.0f);
}

typedef struct {
    uchar tag;
    long id;
    float weight;
} item;

#define COPY(type)                                                                                 \
    kernel void copy_##type(global const type *x, global type *y)                                  \
    {                                                                                              \
        y[get_global_id(0)] = x[get_global_id(0)];                                                 \
    }

COPY(float)
COPY(double)
COPY(int)
COPY(long)
COPY(ulong)
COPY(float3)
COPY(item)
