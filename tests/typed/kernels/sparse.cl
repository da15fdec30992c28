// Two type axes, which the padding of one struct follows together.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define EMPTY ((INDEX)-1)
#define THIRD ((REAL)1 / 3)
#define DOUBLE_THIRD ((double)1 / 3)

typedef struct {
    INDEX column;
    REAL value;
} Entry;

kernel void clear(global Entry *entries) {
    REAL x = THIRD;
    entries[1].column = EMPTY;
    entries[0].value = x;
    entries[1].value = WEIGHT;
}
