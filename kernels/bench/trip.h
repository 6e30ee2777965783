// Changes every word, so a right result proves that the data went to the device and back.
__kernel void trip(__global uint *words)
{
    words[get_global_id(0)] += 1;
}
