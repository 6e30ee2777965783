__kernel void who(__global const int *in,
                  __global int *team,
                  __global int *seat,
                  __global int *first)
{
    int i = get_global_id(0);
    team[i] = 0;  // TODO: the number of my group
    seat[i] = 0;  // TODO: my place in that group
    first[i] = 0; // TODO: the value in[…] at the
                  // global id of my group's first member
}
