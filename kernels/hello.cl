// Each work-item moves one character up the alphabet.
__kernel void hello(__global const char *in,
                    __global char *out)
{
    size_t i = get_global_id(0);
    out[i] = in[i] + 1;
}
