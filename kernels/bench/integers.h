// Twelve chains of multiply-adds on integers, in six pairs. The x of a pair counts the steps.
// With a constant factor, a compiler could turn many steps into one. So the factor u is a chain
// too. It stays 1, but the compiler cannot know that.
#define EACH_PAIR(DO, with) DO(0, with) DO(1, with) DO(2, with) DO(3, with) DO(4, with) DO(5, with)
#define PAIR_BEGIN(pair, unused) vector x##pair = LOAD(pair, starts), u##pair = LOAD(pair, ones) + zeros;
#define PAIR_STEP(pair, MAD)                                                                       \
    x##pair = MAD(x##pair, u##pair, terms);                                                        \
    u##pair = MAD(u##pair, u##pair, zeros);
#define PAIR_END(pair, unused) all.vectors[pair] = x##pair + u##pair;

// `zeros` depends on the work-item. A GPU could compute a value only once for many work-items, if
// it were sure to be the same.
// `min` needs all bits. A plain cast would let the compiler do everything in 32 of them.
#define INTEGERS(name, scalar, lanes, steps, MAD)                                                  \
    __kernel void name(__global const scalar *starts, __global const scalar *ones,                 \
                       __global uint *sums, scalar term, scalar zero, uint mask, int rounds)       \
    {                                                                                              \
        ALL_CHAINS(scalar, lanes, 6);                                                              \
        size_t id = get_global_id(0);                                                              \
        vector zeros = (vector)((scalar)((scalar)id & zero)), terms = (vector)(term);              \
        EACH_PAIR(PAIR_BEGIN, 0)                                                                   \
        for (int round = 0; round < rounds; round++) {                                             \
            JOIN(TIMES_, steps)(EACH_PAIR(PAIR_STEP, MAD))                                         \
        }                                                                                          \
        EACH_PAIR(PAIR_END, 0)                                                                     \
        uint sum = 0;                                                                              \
        for (int k = 0; k < 6 * lanes; k++)                                                        \
            sum += (uint)min((scalar)(all.values[k] - starts[k]), (scalar)0x7fffffff) & mask;      \
        sums[id] = sum;                                                                            \
    }
