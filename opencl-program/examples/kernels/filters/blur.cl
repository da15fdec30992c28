#include "picture.h"

#define SPAN (TILE + 2 * RADIUS)
#define TAPS (2 * RADIUS + 1)

// A box blur. Each group first copies its tile, with a border of RADIUS pixels, to local memory.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void blur(global const float4 *input, global float4 *output) {
    local float4 tile[SPAN * SPAN];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    for (int i = y * TILE + x; i < SPAN * SPAN; i += TILE * TILE)
        tile[i] = input[pixel_at(left - RADIUS + i % SPAN, top - RADIUS + i / SPAN)];
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 sum = 0.0f;
    for (int dy = 0; dy < TAPS; dy++)
        for (int dx = 0; dx < TAPS; dx++)
            sum += tile[(y + dy) * SPAN + x + dx];
    output[pixel_at(left + x, top + y)] = sum / (float)(TAPS * TAPS);
}
