#include "particle.h"

struct Option { int type; int self; int _pad0; char length; };
typedef struct { struct { short x, y; } corners[3]; int late; } Kernels;
typedef struct __attribute__((packed)) { char first; Particle inner; } u32;
enum { None = -1, size = 7 };

kernel void build(global struct Option *match, int self, int self_, int fn) {
    match->type = self * 100 + self_ * 10 + fn;
    match->length = 5;
}

kernel void build_builder(global Kernels *args, global u32 *queue, constant int (*rows)[2]) {
    args->corners[2].y = rows[1][0];
    queue->inner.tag = args->late;
}

kernel void loop(global void *bytes) { *(global uchar *)bytes = size; }

#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
typedef enum { wrap, clamp } Edge;
typedef struct __attribute__((packed)) { float min; Edge edge; float3 max[2]; } Range;

kernel void bound(global Range *range) { range->min = range->edge == wrap ? 0 : 3; }

#define late 3

// PoCL renames both, since OpenCL C has functions of these names.
kernel void step(global int *length) { *length = late; }
