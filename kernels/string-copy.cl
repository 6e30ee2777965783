// Each work-item copies one character.
__kernel void string_copy(__global const char *in,
                          __global char *out)
{
    size_t i = get_global_id(0);
    out[i] = in[i];
}
