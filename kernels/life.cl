// Conway's Game of Life, one cell for each work-item. The
// new generation needs a buffer of its own, since the
// neighbours still read the old one.
__kernel void life(__global const uchar *now,
                   __global uchar *next)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);

    // The board wraps round at its edges.
    int alive = now[y * width + x];
    int neighbours = -alive;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int row = (y + dy + height) % height;
            int col = (x + dx + width) % width;
            neighbours += now[row * width + col];
        }

    // Three give birth, and two or three keep alive.
    next[y * width + x] =
        neighbours == 3 || (alive && neighbours == 2);
}
