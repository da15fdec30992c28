#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define VECTOR(type, lanes) PASTE(type, lanes)

typedef REAL real;
typedef VECTOR(REAL, 3) real3;

/// A star. The gravitational constant is 1.
typedef struct {
    real mass;
    real3 position;
    real3 velocity;
    /// The galaxy that it started in: 0 or 1.
    uchar galaxy;
} Body;
