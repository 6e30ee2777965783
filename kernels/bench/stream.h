// Each work-group adds up one block of `words`. Together they read the buffer once or several times.
// A work-item's reads are STRIDE vectors apart. On a GPU, neighbouring work-items read neighbouring
// vectors. On a CPU, each work-item reads one contiguous part.
__kernel void stream(__global const uint *words, __global uint *sums, uint blocks)
{
    __local uint parts[GROUP];
    size_t me = get_local_id(0);
    __global const VECTOR *at = (__global const VECTOR *)words +
                                (size_t)((uint)get_group_id(0) % blocks) * GROUP * READS +
                                me * SPACING;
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

    // A work-group writes only one word, because writes between the reads slow the memory down.
    parts[me] = sum;
    for (size_t span = GROUP / 2; span > 0; span /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < span)
            parts[me] += parts[me + span];
    }
    if (me == 0)
        sums[get_group_id(0)] = parts[0];
}
