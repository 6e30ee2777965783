// Fades a sound in.
// TODO: which transfers can be saved?
__kernel void fade(__global float *sound,
                   __global float *gain,
                   __global float *ramp, float dt)
{
    int i = get_global_id(0);
    sound[i] *= gain[i] * ramp[i];
}
