// One pass of a bitonic sort. Each work-item compares two
// elements that are j apart, and puts them in order.
// Blocks of k elements are sorted up and down in turn, so
// that two neighbouring blocks can be merged later.
__kernel void exchange(__global int *data, uint k, uint j)
{
    uint id = get_global_id(0);
    uint low = id + id - id % j;
    uint high = low + j;

    int a = data[low], b = data[high];
    bool upwards = (low & k) == 0;
    if ((a > b) == upwards) {
        data[low] = b;
        data[high] = a;
    }
}
