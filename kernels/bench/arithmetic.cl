// The kernels that time arithmetic. They share a program, because PoCL takes as long to build one
// kernel as to build ten. A kernel is there if its two defines are, such as -D FLOAT_LANES=8
// -D FLOAT_STEPS=4. LANES is the width of its vectors, and STEPS the length of a round of its loop.
#include "chains.h"
#include "halves.h"
#include "integers.h"
#include "reals.h"

#define OPERATORS(a, b, c) a * b + c

#ifdef FLOAT_LANES
REALS(MAD_FLOAT, float, FLOAT_LANES, FLOAT_STEPS)
#endif
#ifdef DOUBLE_LANES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
REALS(MAD_DOUBLE, double, DOUBLE_LANES, DOUBLE_STEPS)
#endif

#ifdef HALF_LANES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
HALVES(MAD_HALF, half, HALF_LANES, HALF_STEPS, AS_IT_IS)
#endif
#ifdef MIXED_LANES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
HALVES(MAD_MIXED, float, MIXED_LANES, MIXED_STEPS, THROUGH_HALF)
#endif

#ifdef UINT_LANES
INTEGERS(MAD_UINT, uint, UINT_LANES, UINT_STEPS, OPERATORS)
#endif
#ifdef UCHAR_LANES
INTEGERS(MAD_UCHAR, uchar, UCHAR_LANES, UCHAR_STEPS, OPERATORS)
#endif
#ifdef UCHAR4_LANES
INTEGERS(MAD_UCHAR4, uchar, UCHAR4_LANES, UCHAR4_STEPS, OPERATORS)
#endif
#ifdef USHORT_LANES
INTEGERS(MAD_USHORT, ushort, USHORT_LANES, USHORT_STEPS, OPERATORS)
#endif
#ifdef USHORT2_LANES
INTEGERS(MAD_USHORT2, ushort, USHORT2_LANES, USHORT2_STEPS, OPERATORS)
#endif
#ifdef INT24_LANES
INTEGERS(MAD_INT24, int, INT24_LANES, INT24_STEPS, mad24)
#endif
#ifdef ULONG_LANES
INTEGERS(MAD_ULONG, ulong, ULONG_LANES, ULONG_STEPS, OPERATORS)
#endif

#ifdef DOT_LANES
#ifdef BY_DP4A
// NVIDIA has the instruction for dot products, but offers it only in its own assembly language.
uint add_dot(uint a, uint b, uint c)
{
    uint result;
    asm("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}
#else
#define add_dot(a, b, c) dot(as_uchar4(a), as_uchar4(b)) + c
#endif
INTEGERS(MAD_DOT, uint, DOT_LANES, DOT_STEPS, add_dot)
#endif
