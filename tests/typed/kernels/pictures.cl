// A header that is optional, and not there.
#if __has_include("site.h")
#include "site.h"
#endif

/// Copies a picture, one pixel to the left.
kernel void shift(read_only image2d_t from, sampler_t edges, write_only image2d_t to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(to, at, read_imageui(from, edges, at + (int2)(1, 0)));
}

/// Widens numbers that are stored as `half`.
kernel void widen(global const half *narrow, global float *wide) {
    wide[get_global_id(0)] = vload_half(get_global_id(0), narrow);
}
