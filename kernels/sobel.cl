// The Sobel operator finds edges. It compares right with
// left, and below with above. A pixel is a uchar4, so
// each operation works on all four channels at once.
__kernel void sobel(__global const uchar4 *in,
                    __global uchar4 *out,
                    int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    // clamp() repeats the pixels at the edge.
    int4 p[3][3];
    for (int r = 0; r < 3; r++)
        for (int c = 0; c < 3; c++) {
            int row = clamp(y + r - 1, 0, height - 1);
            int col = clamp(x + c - 1, 0, width - 1);
            p[r][c] = convert_int4(in[row * width + col]);
        }

    int4 dx = p[0][2] + 2 * p[1][2] + p[2][2]
            - p[0][0] - 2 * p[1][0] - p[2][0];
    int4 dy = p[2][0] + 2 * p[2][1] + p[2][2]
            - p[0][0] - 2 * p[0][1] - p[0][2];

    // With _sat, 300 becomes 255. Without it, 44.
    uchar4 edge = convert_uchar4_sat(abs(dx) + abs(dy));
    edge.w = 255;
    out[y * width + x] = edge;
}
