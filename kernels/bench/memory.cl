// Reads every word once. A group takes one block, and its items' reads are STRIDE vectors
// apart: neighbours read neighbouring vectors on a GPU, and each item reads one run on a CPU.
#define GLUE(a, b) a##b
#define JOIN(a, b) GLUE(a, b)
#define VECTOR JOIN(uint, LANES)

__kernel void stream(__global const uint *words, __global uint *sums)
{
    __global const VECTOR *at = (__global const VECTOR *)words +
                                get_group_id(0) * get_local_size(0) * READS +
                                get_local_id(0) * SPACING;
    VECTOR a = 0, b = 0, c = 0, d = 0;
    for (int k = 0; k < READS / 4; k++) {
        a += at[k * STRIDE];
        b += at[(k + READS / 4) * STRIDE];
        c += at[(k + READS / 2) * STRIDE];
        d += at[(k + READS / 4 * 3) * STRIDE];
    }
    uint lanes[LANES];
    JOIN(vstore, LANES)(a + b + c + d, 0, lanes);
    uint sum = 0;
    for (int k = 0; k < LANES; k++)
        sum += lanes[k];
    sums[get_global_id(0)] = sum;
}
