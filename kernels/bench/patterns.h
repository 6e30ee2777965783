// Several ways to write and read one large buffer. A write puts `i + salt` into word i.
// Each work-item that reads checks its own sum, so almost nothing is written between the reads.

// Each work-item has 16 words of its own, so its neighbour's words are 64 bytes away.
__kernel void write_misaligned(__global uint *words, uint salt)
{
    size_t first = get_global_id(0) * 16;
#pragma unroll
    for (uint k = 0; k < 16; k++)
        words[first + k] = (uint)first + k + salt;
}

__kernel void read_misaligned(__global const uint *words, uint salt, __global uint *verdicts, uint slot)
{
    size_t first = get_global_id(0) * 16;
    uint sum = 0;
#pragma unroll
    for (uint k = 0; k < 16; k++)
        sum += words[first + k];
    give_verdict(sum == 16 * ((uint)first + salt) + 120, verdicts, slot);
}

// Goes round and round through the first `chunks` chunks, which is a power of two.
__kernel void read_laps(__global const uint *words, uint salt, uint chunks,
                        __global uint *verdicts, uint slot)
{
    VECTOR a = 0, b = 0;
    uint firsts = 0;
    for (uint trip = 0; trip < TRIPS; trip++) {
        uint first = (((uint)get_group_id(0) * TRIPS + trip) & (chunks - 1)) * CHUNK + get_local_id(0);
        __global const VECTOR *at = (__global const VECTOR *)words + first;
        for (uint k = 0; k < CHUNK_READS; k += 4) {
            a += at[k * GROUP] + at[(k + 1) * GROUP];
            b += at[(k + 2) * GROUP] + at[(k + 3) * GROUP];
        }
        firsts += first;
    }
    uint lanes[LANES];
    JOIN(vstore, LANES)(a + b, 0, lanes);
    uint sum = 0;
    for (int k = 0; k < LANES; k++)
        sum += lanes[k];
    uint vectors = CHUNK_READS * firsts + TRIPS * GROUP * (CHUNK_READS * (CHUNK_READS - 1) / 2);
    uint right = LANES * LANES * vectors + TRIPS * CHUNK_READS * (LANES * salt + LANES * (LANES - 1) / 2);
    give_verdict(sum == right, verdicts, slot);
}
