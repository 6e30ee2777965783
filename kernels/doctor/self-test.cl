/* The doctor's test of a device. It is one kernel without loops, so that it builds quickly and
 * cannot keep a desktop's GPU busy. */
#ifdef TEST_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if defined TEST_ATOMICS && __OPENCL_VERSION__ < 110
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#define atomic_add atom_add
#endif

__kernel void self_test(
#ifdef TEST_DOUBLES
    __global double *doubles,
#endif
#ifdef TEST_ATOMICS
    __global int *total,
#endif
    __global int *ints, __global float *floats, __global int *mirrored)
{
    __local int shared[GROUP];
    int i = get_global_id(0);
    int here = get_local_id(0);

    ints[i] = ints[i] * 7 - (i >> 1);
    floats[i] = floats[i] * 1.5f + 0.25f;

    shared[here] = mirrored[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    mirrored[i] = shared[GROUP - 1 - here];

#ifdef TEST_ATOMICS
    atomic_add(total, i + 1);
#endif
#ifdef TEST_DOUBLES
    doubles[i] = doubles[i] * 3 + 0.5;
#endif
}
