// Puts `i + salt` into word i of a buffer.
// The vectors that a work-group writes, or reads in one trip.
#define CHUNK (GROUP * CHUNK_READS)

__constant uint lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// Neighbouring work-items write neighbouring vectors.
__kernel void write_aligned(__global uint *words, uint salt)
{
    uint first = get_group_id(0) * CHUNK + get_local_id(0);
    VECTOR values = JOIN(vload, LANES)(0, lane_numbers) + (first * LANES + salt);
    for (uint k = 0; k < CHUNK_READS; k++)
        ((__global VECTOR *)words + first)[k * GROUP] = values + k * GROUP * LANES;
}
