// Twice over, each work-item adds its left
// neighbour's value to its own.
__kernel void blend(__global const int *in,
                    __global int *out,
                    __local int *tile)
{
    int i = get_global_id(0);
    int me = get_local_id(0);
    int size = get_local_size(0);
    int left = (me + size - 1) % size;

    // TODO: where must the group wait?
    tile[me] = in[i];
    int sum = tile[me] + tile[left];
    tile[me] = sum;
    out[i] = tile[me] + tile[left];
}
