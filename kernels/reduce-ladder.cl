// Five ways to add up n numbers. The experiment defines
// GROUP and EACH. GROUP must be a power of two.
#define IN_GROUPS \
    __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// 1. All work-items add to one counter, one at a time.
__kernel void atomic(__global const uint *in,
                     __global uint *sum1, int n)
{
    int i = get_global_id(0);
    if (i < n)
        atomic_add(sum1, in[i]);
}

// 2. Each work-group adds pairs in local memory, as a
// tree. It adds to the counter only once. But active and
// idle work-items alternate, which is slow on a GPU.
__kernel IN_GROUPS
void tree(__global const uint *in,
          __global uint *sum2, int n)
{
    __local uint part[GROUP];
    int i = get_global_id(0), me = get_local_id(0);
    part[me] = i < n ? in[i] : 0;
    for (int gap = 1; gap < GROUP; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me % (2 * gap) == 0)
            part[me] += part[me + gap];
    }
    if (me == 0)
        atomic_add(sum2, part[0]);
}

// Each round adds the upper half to the lower half. So
// the active work-items are always neighbours.
void fold(uint mine, __local uint *part,
          __global uint *sum)
{
    int me = get_local_id(0);
    part[me] = mine;
    for (int gap = GROUP / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            part[me] += part[me + gap];
    }
    if (me == 0)
        atomic_add(sum, part[0]);
}

// 3. The same tree, but with fold() from above.
__kernel IN_GROUPS
void folded(__global const uint *in,
            __global uint *sum3, int n)
{
    __local uint part[GROUP];
    int i = get_global_id(0);
    fold(i < n ? in[i] : 0, part, sum3);
}

// 4. Each work-item first adds EACH numbers alone, with
// coalesced reads. So far fewer work-groups are needed.
__kernel IN_GROUPS
void batched(__global const uint *in,
             __global uint *sum4, int n)
{
    __local uint part[GROUP];
    int i = get_group_id(0) * GROUP * EACH +
            get_local_id(0);
    uint mine = 0;
    for (int k = 0; k < EACH; k++, i += GROUP)
        if (i < n)
            mine += in[i];
    fold(mine, part, sum4);
}

// 5. Each read gets four numbers, as a uint4.
__kernel IN_GROUPS
void vectors(__global const uint *in,
             __global uint *sum5, int n)
{
    __local uint part[GROUP];
    int i = get_group_id(0) * GROUP * EACH +
            get_local_id(0);
    uint4 mine = 0;
    for (int k = 0; k < EACH; k++, i += GROUP)
        if (i < n / 4)
            mine += ((__global const uint4 *)in)[i];
    // Up to three numbers are left over.
    if (get_global_id(0) == 0)
        for (int k = n / 4 * 4; k < n; k++)
            mine.x += in[k];
    fold(mine.x + mine.y + mine.z + mine.w, part, sum5);
}
