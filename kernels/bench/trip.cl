// Changes every word, so that the result proves the trip to the device and back.
__kernel void trip(__global uint *words)
{
    words[get_global_id(0)] += 1;
}
