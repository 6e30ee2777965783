// Every work-item writes all that it is told, in each dimension.
__kernel void ids(__global ulong *out)
{
    __local ulong first;
    size_t i = 0;
    for (uint axis = 3; axis-- > 0;)
        i = i * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)
        first = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    __global ulong *mine = out + 23 * i;
    *mine++ = first;
    *mine++ = get_work_dim();
    // PoCL 7.1 cannot link a get_group_id whose axis is a variable.
    size_t group[] = {get_group_id(0), get_group_id(1), get_group_id(2)};
    for (uint axis = 0; axis < 3; axis++) {
        *mine++ = get_global_id(axis);
        *mine++ = get_local_id(axis);
        *mine++ = group[axis];
        *mine++ = get_global_size(axis);
        *mine++ = get_local_size(axis);
        *mine++ = get_num_groups(axis);
        *mine++ = get_global_offset(axis);
    }
}

__kernel void mirror(__global int *out)
{
    out[get_global_size(0) - 1 - get_global_id(0)] = get_global_id(0) / 4;
}

__kernel void count(__global int *total)
{
    atomic_inc(total);
}

__kernel void chain(__global int *x)
{
    size_t i = get_global_id(0);
    if (i >= 4)
        x[i] += x[i - 4];
    else
        x[i] += 1;
}
