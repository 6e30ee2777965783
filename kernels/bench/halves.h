// As reals.h, on halves. A half counts only up to 2048, so the rounds count up and down in turn.
// With THROUGH_HALF, the product of two halves is added to a float.
#define AS_IT_IS(x) x
#if MIXED_LANES == 1
#define THROUGH_HALF(x) (float)(half)x
#else
#define THROUGH_HALF(x) JOIN(convert_float, MIXED_LANES)(JOIN(convert_half, MIXED_LANES)(x))
#endif

#define HALF_BEGIN(chain, unused) vector x##chain = all.vectors[chain];
#define HALF_STEP(chain, AS_HALF) x##chain = AS_HALF(x##chain) * factors + terms;

#define HALVES(name, scalar, lanes, steps, AS_HALF)                                                \
    __kernel void name(__global const float *starts, __global uint *sums,                          \
                       float factor, float term, int rounds)                                       \
    {                                                                                              \
        ALL_CHAINS(scalar, lanes, 12);                                                             \
        size_t id = get_global_id(0);                                                              \
        for (int k = 0; k < 12 * lanes; k++)                                                       \
            all.values[k] = (scalar)(starts[k] + (float)(id % 64));                                \
        vector factors = (vector)((scalar)(half)factor), terms = (vector)((scalar)term);           \
        EACH_CHAIN(HALF_BEGIN, 0)                                                                  \
        for (int round = 0; round < rounds; round++) {                                             \
            JOIN(TIMES_, steps)(EACH_CHAIN(HALF_STEP, AS_HALF))                                    \
            terms = -terms;                                                                        \
        }                                                                                          \
        EACH_CHAIN(CHAIN_END, 0)                                                                   \
        uint sum = 0;                                                                              \
        for (int k = 0; k < 12 * lanes; k++)                                                       \
            sum += (uint)(float)all.values[k];                                                     \
        sums[id] = sum;                                                                            \
    }
