// A tiled matrix product. A group computes a square of TILE by TILE values, and each of its
// work-items WORK of them. UNROLL is for the inner loop, and PAD lengthens the rows in local memory.

#define ROWS_APART (TILE / WORK)

kernel void matmul(int n, global const float *a, global const float *b, global float *c)
{
    local float a_tile[TILE][TILE + PAD];
    local float b_tile[TILE][TILE + PAD];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int column = get_group_id(0) * TILE + x;
    const int row = get_group_id(1) * TILE + y;
    float sums[WORK] = {0};

    for (int start = 0; start < n; start += TILE) {
        for (int w = 0; w < WORK; w++) {
            const int down = w * ROWS_APART;
            a_tile[y + down][x] = a[(row + down) * n + start + x];
            b_tile[y + down][x] = b[(start + y + down) * n + column];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll UNROLL
        for (int k = 0; k < TILE; k++)
            for (int w = 0; w < WORK; w++)
                sums[w] += a_tile[y + w * ROWS_APART][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < WORK; w++)
        c[(row + w * ROWS_APART) * n + column] = sums[w];
}
