// A matrix product with nine macros to tune. No values
// are best for every device, so let a sweep find them.
//   TILE_X, TILE_Y  columns and rows of c for a work-group
//   WORK_X, WORK_Y  columns and rows of c for a work-item
//   DEPTH    columns of a, and rows of b, in one round
//   VECTOR   floats in one read or write
//   PAD      1 moves the rows of ta to different banks
//   BUFFERS  2 fills one tile while the other is in use
//   ZIGZAG   1 lets neighbours share what they read of tb
// n must be a multiple of TILE_X, TILE_Y and DEPTH.
#define GROUP_X (TILE_X / WORK_X)
#define GROUP_Y (TILE_Y / WORK_Y)
#define ITEMS (GROUP_X * GROUP_Y)
// How many vectors each work-item copies in one round.
#define COPIES_A (TILE_Y * DEPTH / VECTOR / ITEMS)
#define COPIES_B (TILE_X * DEPTH / VECTOR / ITEMS)
// How many vectors a row of its results has.
#define ACROSS (WORK_X / VECTOR)
#define UNROLL _Pragma("unroll")

#if VECTOR == 4
typedef float4 vec;
#elif VECTOR == 2
typedef float2 vec;
#else
typedef float vec;
#endif
#define PART(v, j) (((float *)&(v))[j])

__kernel
__attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1)))
void matmul(__global const float *restrict a,
            __global const float *restrict b,
            __global float *restrict c, int n)
{
    // ta is transposed: a column of a is a row of ta.
    __local vec ta[BUFFERS][DEPTH][TILE_Y / VECTOR + PAD];
    __local vec tb[BUFFERS][DEPTH][TILE_X / VECTOR];
    uint id = get_local_id(1) * GROUP_X + get_local_id(0);
    uint pair = ZIGZAG + 1;
    uint x = id / pair % GROUP_X;
    uint y = id / pair / GROUP_X * pair + id % pair;
    int top = get_group_id(1) * TILE_Y;
    int left = get_group_id(0) * TILE_X;

    // Where this work-item's first copies come from, and
    // how many rows further down its next ones are.
    uint row_a = id / (DEPTH / VECTOR);
    uint col_a = id % (DEPTH / VECTOR) * VECTOR;
    uint row_b = id / (TILE_X / VECTOR);
    uint col_b = id % (TILE_X / VECTOR) * VECTOR;
    int down_a = TILE_Y / COPIES_A;
    int down_b = DEPTH / COPIES_B;
    a += (top + row_a) * n + col_a;
    b += row_b * n + left + col_b;

    vec next_a[COPIES_A], next_b[COPIES_B];
    vec sum[WORK_Y][ACROSS] = {{0}};
    int now = 0;
    for (int t = 0; t <= n; t += DEPTH) {
        // 1. Ask for the next tiles. They arrive during 2.
        if (t < n) {
            UNROLL for (int i = 0; i < COPIES_A; i++)
                next_a[i] = *(__global const vec *)
                    (a + i * down_a * n + t);
            UNROLL for (int i = 0; i < COPIES_B; i++)
                next_b[i] = *(__global const vec *)
                    (b + (i * down_b + t) * n);
        }

        // 2. Multiply the tiles of the round before.
        if (t > 0) UNROLL for (int k = 0; k < DEPTH; k++) {
            vec down[WORK_Y / VECTOR], across[ACROSS];
            UNROLL for (int i = 0; i < WORK_Y / VECTOR; i++)
                down[i] = ta[now][k][y + i * GROUP_Y];
            UNROLL for (int j = 0; j < ACROSS; j++)
                across[j] = tb[now][k][x + j * GROUP_X];
            UNROLL for (int i = 0; i < WORK_Y; i++)
                UNROLL for (int j = 0; j < ACROSS; j++)
                    sum[i][j] += across[j] *
                        PART(down[i / VECTOR], i % VECTOR);
        }

        // 3. Put the next tiles in local memory. With only
        // one buffer, all must first be done with 2.
#if BUFFERS == 1
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        now = (now + 1) % BUFFERS;
        UNROLL for (int i = 0; i < COPIES_A; i++)
            UNROLL for (int j = 0; j < VECTOR; j++)
                ((__local float *)ta[now][col_a + j])
                    [row_a + i * down_a] =
                    PART(next_a[i], j);
        UNROLL for (int i = 0; i < COPIES_B; i++)
            tb[now][row_b + i * down_b][col_b / VECTOR] =
                next_b[i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    UNROLL for (int i = 0; i < WORK_Y; i++) {
        int row = top + i % VECTOR +
                  (y + i / VECTOR * GROUP_Y) * VECTOR;
        UNROLL for (int j = 0; j < ACROSS; j++)
            ((__global vec *)(c + row * n + left))
                [x + j * GROUP_X] = sum[i][j];
    }
}
