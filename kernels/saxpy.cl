// y = alpha * x + y, one element for each work-item.
__kernel void saxpy(float alpha,
                    __global const float *x,
                    __global float *y, int n)
{
    int i = get_global_id(0);
    // The global size is rounded up to whole work-groups,
    // so the last few work-items have nothing to do.
    if (i < n)
        y[i] = alpha * x[i] + y[i];
}
