// Conway's Game of Life. Each work-item computes one cell.
// The new generation goes to a second buffer, because
// other work-items still read the old generation.
__kernel void life(__global const uchar *now,
                   __global uchar *next)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);

    // Opposite edges of the board are neighbours.
    int alive = now[y * width + x];
    int neighbours = -alive;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            int row = (y + dy + height) % height;
            int col = (x + dx + width) % width;
            neighbours += now[row * width + col];
        }

    // A cell is born with 3, and survives with 2 or 3.
    next[y * width + x] =
        neighbours == 3 || (alive && neighbours == 2);
}
