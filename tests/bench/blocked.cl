// A matrix product with thousands of variants. A group of GROUP_X by GROUP_Y work-items computes a
// block of the result, and each work-item WORK_X by WORK_Y of its values. The group holds DEPTH
// columns of `a` and rows of `b` in local memory at a time.

#define WIDTH (GROUP_X * WORK_X)
#define HEIGHT (GROUP_Y * WORK_Y)
#define ITEMS (GROUP_X * GROUP_Y)

// Whether a work-item's columns lie side by side, or a group's width apart.
#if ADJACENT
#define COLUMN(i) (x * WORK_X + (i))
#else
#define COLUMN(i) (x + (i) * GROUP_X)
#endif

kernel void matmul(int n, global const float *a, global const float *b, global float *c)
{
    local float a_tile[DEPTH][HEIGHT + PAD];
    local float b_tile[DEPTH][WIDTH];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * WIDTH;
    const int top = get_group_id(1) * HEIGHT;
    float sums[WORK_Y][WORK_X] = {{0}};

    for (int start = 0; start < n; start += DEPTH) {
        for (int i = y * GROUP_X + x; i < HEIGHT * DEPTH; i += ITEMS)
            a_tile[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
        for (int i = y * GROUP_X + x; i < WIDTH * DEPTH; i += ITEMS)
            b_tile[i / WIDTH][i % WIDTH] = b[(start + i / WIDTH) * n + left + i % WIDTH];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll UNROLL
        for (int k = 0; k < DEPTH; k++)
            for (int j = 0; j < WORK_Y; j++)
                for (int i = 0; i < WORK_X; i++)
                    sums[j][i] += a_tile[k][y * WORK_Y + j] * b_tile[k][COLUMN(i)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int j = 0; j < WORK_Y; j++)
        for (int i = 0; i < WORK_X; i++)
            c[(top + y * WORK_Y + j) * n + left + COLUMN(i)] = sums[j][i];
}
