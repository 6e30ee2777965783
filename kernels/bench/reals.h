// Twelve independent chains of multiply-adds. That is enough to hide the latency of one chain.
// The compiler cannot know that `factor` and `term` are 1, so it cannot remove any operation.
// The result counts how many operations were done.
#define REAL_BEGIN(chain, unused) vector x##chain = LOAD(chain, starts) + own;
#define REAL_STEP(chain, unused) x##chain = x##chain * factor + term;

#define REALS(name, scalar, lanes, steps)                                                          \
    __kernel void name(__global const scalar *starts, __global uint *sums,                         \
                       scalar factor, scalar term, int rounds)                                     \
    {                                                                                              \
        ALL_CHAINS(scalar, lanes, 12);                                                             \
        size_t id = get_global_id(0);                                                              \
        scalar own = (scalar)(id % 64);                                                            \
        EACH_CHAIN(REAL_BEGIN, 0)                                                                  \
        for (int round = 0; round < rounds; round++) {                                             \
            JOIN(TIMES_, steps)(EACH_CHAIN(REAL_STEP, 0))                                          \
        }                                                                                          \
        EACH_CHAIN(CHAIN_END, 0)                                                                   \
        uint sum = 0;                                                                              \
        for (int k = 0; k < 12 * lanes; k++)                                                       \
            sum += (uint)all.values[k];                                                            \
        sums[id] = sum;                                                                            \
    }
