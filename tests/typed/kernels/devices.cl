// Declarations that differ from device to device, though no manifest says so.

#define NO_VALUE NAN
#define THIRD (1.0 / 3)
#define TURN (2 * M_PI)
constant float STEP = 0.25f;

#if __OPENCL_C_VERSION__ >= 200
#define PER_ITEM 4
#else
#define PER_ITEM 8
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double widest;
#else
typedef float widest;
#endif
#define WIDEST_BYTES sizeof(widest)

enum Filter {
    NEAREST,
#ifdef cl_khr_fp16
    HALF_LINEAR,
#endif
    LINEAR,
};

#ifdef cl_amd_media_ops
#define LANES 64
#elif defined(cl_nv_pragma_unroll)
#define LANES 32
#endif

// No kernel calls it, since Oclgrind defines the macro and lacks the function.
#ifdef cl_amd_media_ops
uint shifted(uint x) { return amd_bitalign(x, x, 3u); }
#endif

kernel void report(global long *out) {
    out[0] = PER_ITEM;
    out[1] = sizeof(widest);
    out[2] = LINEAR;
#ifdef LANES
    out[3] = LANES;
#endif
#ifdef __SOME_VENDOR__
    out[4] = a_function_of_that_vendor();
#endif
}

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
    half low;
    half high;
} Interval;

kernel void copy_half(global half2 *pair, global Interval *interval) {
    interval->high = pair->x;
}
#endif

typedef struct __attribute__((packed)) {
    char c;
    int i;
    short s;
} Tight;

kernel void unpack(Tight tight, global int *out) {
    out[0] = tight.i;
    out[1] = tight.s;
}
