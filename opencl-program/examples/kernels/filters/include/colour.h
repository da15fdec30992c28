#pragma once
#include "picture.h"

// How bright a pixel looks, with the weights of Rec. 709.
static inline float luma_at(global const float4 *picture, int x, int y) {
    return dot(picture[pixel_at(x, y)].xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
}
