#include "picture.h"

// Darkens the picture along its edges, and rounds it to opaque 8-bit RGBA.
kernel void ink(global const float4 *input, global const float *edges, float strength, global uchar4 *output) {
    int i = pixel_at(get_global_id(0), get_global_id(1));
    float3 colour = input[i].xyz * max(1.0f - strength * edges[i], 0.0f);
    output[i] = convert_uchar4_sat_rte((float4)(colour, 1.0f) * 255.0f);
}
