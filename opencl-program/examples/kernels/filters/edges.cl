#include "colour.h"

// How steeply the brightness changes at each pixel.
kernel void edges(global const float4 *input, global float *output) {
    int x = get_global_id(0), y = get_global_id(1);
    float across = luma_at(input, x + 1, y) - luma_at(input, x - 1, y);
    float down = luma_at(input, x, y + 1) - luma_at(input, x, y - 1);
    output[pixel_at(x, y)] = hypot(across, down);
}
