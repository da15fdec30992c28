// A family: 3 types, 3 switches that add parameters and kernels, and 3 vector widths.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define VECTOR(type, lanes) PASTE(type, lanes)

typedef REAL real;
#if WIDTH == 1
typedef real lanes;
#else
typedef VECTOR(REAL, WIDTH) lanes;
#endif

// An integer that is as wide as `real`.
#define BITS_float uint
#define BITS_int uint
#define BITS_double ulong
typedef VECTOR(BITS_, REAL) bits;

/// How many numbers a work-group covers.
#define SPAN (TILE * WIDTH)
#define DIRECTIONS 9

typedef union {
    real number;
    bits raw;
} Sample;

/// What `measure` finds.
typedef struct {
    uchar switches;
    real total;
    Sample first;
    VECTOR(REAL, 3) sizes;
} Summary;

/// Scales each cell, and then adds whatever is switched on.
__attribute__((reqd_work_group_size(TILE, 1, 1)))
kernel void collide(global lanes *cells,
#ifdef GRAVITY
                    real pull,
#endif
#ifdef WALLS
                    global const uchar *walls,
#endif
                    real rate
#ifdef HEAT
                    , global const lanes *heat
#endif
) {
    size_t i = get_global_id(0);
    lanes cell = cells[i] * rate;
#ifdef GRAVITY
    cell += pull;
#endif
#ifdef HEAT
    cell += heat[i];
#endif
#ifdef WALLS
    if (walls[i * WIDTH / 4]) cell = 0;
#endif
    cells[i] = cell;
}

kernel void measure(global const real *cells, int count, global Summary *summary) {
    summary->total = 0;
    for (int i = 0; i < count; i++) summary->total += cells[i];
    summary->first.number = cells[0];
    summary->sizes = (VECTOR(REAL, 3))(sizeof(Summary), sizeof(lanes), sizeof(bits));
    summary->switches = 0;
#ifdef GRAVITY
    summary->switches |= 1;
#endif
#ifdef WALLS
    summary->switches |= 2;
#endif
#ifdef HEAT
    summary->switches |= 4;
#endif
}

#ifdef HEAT
#define WARMTH 3

kernel void warm(global lanes *heat) {
    heat[get_global_id(0)] = WARMTH;
}
#endif

#if defined(WALLS) && defined(GRAVITY)
kernel void build_floor(global uchar *walls) {
    walls[0] = 1;
}
#endif
