// Each work-item adds 1 to a character: G becomes H.
__kernel void hello(__global const char *in,
                    __global char *out)
{
    size_t i = get_global_id(0);
    out[i] = in[i] + 1;
}
