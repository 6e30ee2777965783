// Each work-item reads eight vectors of local memory, again and again. Neighbouring work-items read
// neighbouring vectors, so there are no bank conflicts. The compiler cannot know that `shift` is 0,
// so it cannot keep the values from one round to the next.
#define READ_EIGHT                                                                                 \
    a += tile[at] + tile[at + TILE_GROUP];                                                         \
    b += tile[at + 2 * TILE_GROUP] + tile[at + 3 * TILE_GROUP];                                    \
    c += tile[at + 4 * TILE_GROUP] + tile[at + 5 * TILE_GROUP];                                    \
    d += tile[at + 6 * TILE_GROUP] + tile[at + 7 * TILE_GROUP];                                    \
    at += shift;

__kernel void reread(__global const uint *words, __global uint *sums, int shift, int rounds)
{
    __local VECTOR tile[8 * TILE_GROUP];
    int at = get_local_id(0);
    for (int k = at; k < 8 * TILE_GROUP; k += TILE_GROUP)
        tile[k] = JOIN(vload, LANES)(k, words);
    barrier(CLK_LOCAL_MEM_FENCE);

    VECTOR a = 0, b = 0, c = 0, d = 0;
    for (int round = 0; round < rounds; round++) {
        READ_EIGHT READ_EIGHT READ_EIGHT READ_EIGHT
    }
    uint lanes[LANES];
    JOIN(vstore, LANES)(a + b + c + d, 0, lanes);
    uint sum = 0;
    for (int k = 0; k < LANES; k++)
        sum += lanes[k];
    sums[get_global_id(0)] = sum;
}
