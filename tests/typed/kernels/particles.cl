#include "particle.h"

#ifndef AMOUNT
#define AMOUNT float
#endif
#ifndef FACTORS
#define FACTORS float scale, float shift
#endif

/// Only kernels see it, so a define may change its size.
struct Scratch { int sums[GROUP]; };

/**
 * @brief Changes every field of each particle.
 * @param particles One for each work-item.
 */
kernel void change(global Particle *particles, FACTORS, Kind kind) {
    global Particle *own = &particles[get_global_id(0)];
    own->tag += 1;
    own->position.z = own->position.x + own->position.y;
    own->mass = own->mass * scale + shift;
    own->kind = kind;
    own->trail[1][2] = own->trail[0][1];
    own->charge = -own->charge;
}

/// Adds up each group's values, or its ones if there are none.
__attribute__((reqd_work_group_size(GROUP, 1, 1)))
kernel void sum(global const int *values, local int *tile, global int *sums) {
    tile[get_local_id(0)] = values ? values[get_global_id(0)] : 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        int total = 0;
        for (int i = 0; i < GROUP; i++) total += tile[i];
        sums[get_group_id(0)] = total;
    }
}

#ifndef NO_WEIGH
kernel void weigh(Particle particle, float3 axis, AMOUNT amount, global float *out) {
    *out = dot(particle.position, axis) * particle.mass + amount;
}
#endif

#ifndef STEPS
#define STEPS 8
#endif
#ifndef DAMPING
constant float damping = 0.5f;
#else
constant float damping = DAMPING;
#endif
