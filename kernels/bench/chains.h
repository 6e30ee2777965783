// What the kernels that time arithmetic share: twelve chains, and long straight rounds.
#include "vectors.h"

#define EACH_CHAIN(DO, with)                                                                       \
    DO(0, with) DO(1, with) DO(2, with) DO(3, with) DO(4, with) DO(5, with)                        \
    DO(6, with) DO(7, with) DO(8, with) DO(9, with) DO(10, with) DO(11, with)

// NVIDIA computes with halves, but lacks most built-in functions for them, such as vstore2.
// So a union takes the vectors apart.
#define ALL_CHAINS(scalar, lanes, count)                                                           \
    typedef VECTOR_OF(scalar, lanes) vector;                                                       \
    union {                                                                                        \
        vector vectors[count];                                                                     \
        scalar values[count * lanes];                                                              \
    } all
#define LOAD(chain, from) ((__global const vector *)from)[chain]
#define CHAIN_END(chain, unused) all.vectors[chain] = x##chain;

#define TIMES_4(code) code code code code
#define TIMES_8(code) TIMES_4(code code)
#define TIMES_16(code) TIMES_4(TIMES_4(code))
#define TIMES_64(code) TIMES_8(TIMES_8(code))
