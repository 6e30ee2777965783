typedef struct {
    float2 at;
    int id;
} point;

int twice(int v)
{
    return v + v;
}

kernel void paths(global const int *in, global int *out)
{
    int i = get_global_id(0);
    int sum = 0;
    for (int k = 0; k < 2; k++) {
        if (k == i % 4)
            break;
        sum += in[i + k];
    }
    out[i] = twice(sum);
}

point moved(point p, float by)
{
    point q = p;
    q.at.x += by;
    return q;
}

constant int primes[3] = {2, 3, 5};

kernel void types(global point *points, global int *count, local int *spare)
{
    local float4 tile[2][3];
    int list[3] = {7, 8, 9};
    int *inside = &list[1];
    global point *own = points + get_global_id(0);
    *own = moved(*own, *inside);
    tile[1][2] = primes[2];
    barrier(CLK_LOCAL_MEM_FENCE);
    spare[get_local_id(0)] = atomic_add(count, 5);
}

kernel void ids(global int *out)
{
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        get_group_id(0) + 100 * get_group_id(1) + 10000 * get_num_groups(1);
}

kernel void faulty(global int *out)
{
    int i = get_local_id(0);
    out[i - 1] = 8 / i;
    if (i < 2)
        barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void endless(global int *out, int stop)
{
    float16 wide = 0;
    while (out[0] != stop)
        wide = wide.sfedcba9876543210;
}

kernel void scatter(global int *out, int value)
{
    uint i = get_global_id(0), n = get_global_size(0);
    if (i != 1)
        out[i * 40503u % n] = value * i;
}

kernel void compact(global int *out, global int *count)
{
    out[get_global_size(0) - 1 - atomic_inc(count)] = get_global_id(0);
}

kernel void copies(global const int *in, global int *out)
{
    local int tile[4];
    event_t done = async_work_group_copy(tile, in, 4, 0);
    wait_group_events(1, &done);
    vstore2(vload2(1, tile), get_global_id(0), out);
}

kernel void grow(global const int *u, global int *v, int round)
{
    v[get_global_id(0)] = u[get_global_id(0)] * 10 + round;
}

kernel void look(global const int *u, global int *seen)
{
    seen[get_global_id(0)] = u[0];
}
