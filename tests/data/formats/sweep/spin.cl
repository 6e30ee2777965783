__kernel void spin(__global int *out, int rounds, int more, int wrong)
{
    uint x = get_global_id(0);
    for (int k = 0; k < rounds + more; k++)
        x = x * x + 1;
    out[get_global_id(0)] = (x != 1000) + wrong;
}
