// Twelve independent chains of multiply-adds. That is enough to hide the latency of one chain.
// The compiler cannot know that `factor` and `term` are 1, so it cannot remove any operation.
// The result counts how many operations were done.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GLUE(a, b) a##b
#define JOIN(a, b) GLUE(a, b)
#if LANES == 1
#define VECTOR SCALAR
#define LOAD(at, from) (from)[at]
#define STORE(value, at, to) (to)[at] = (value)
#else
#define VECTOR JOIN(SCALAR, LANES)
#define LOAD JOIN(vload, LANES)
#define STORE JOIN(vstore, LANES)
#endif

#define EACH_CHAIN(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define TIMES_8(code) code code code code code code code code
#define BEGIN(chain) VECTOR x##chain = LOAD(chain, starts) + (SCALAR)(id % 64);
#define STEP(chain) x##chain = x##chain * factor + term;
#define END(chain) STORE(x##chain, chain, ends);

__kernel void compute(__global const SCALAR *starts, __global uint *sums,
                      SCALAR factor, SCALAR term, int rounds)
{
    size_t id = get_global_id(0);
    EACH_CHAIN(BEGIN)
    for (int round = 0; round < rounds; round++) {
#if STEPS == 64
        TIMES_8(TIMES_8(EACH_CHAIN(STEP)))
#else
        TIMES_8(EACH_CHAIN(STEP))
#endif
    }
    SCALAR ends[12 * LANES];
    EACH_CHAIN(END)
    uint sum = 0;
    for (int k = 0; k < 12 * LANES; k++)
        sum += (uint)ends[k];
    sums[id] = sum;
}
