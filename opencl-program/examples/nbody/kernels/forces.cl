#include "body.h"

// One over the distance, which the softening keeps from reaching zero.
real closeness(real3 offset, real softening) {
    return rsqrt(dot(offset, offset) + softening * softening);
}

// The acceleration at a position. There is one work-item for each body.
real3 pull(global const Body *bodies, real3 position, real softening) {
    real3 sum = 0;
    for (size_t i = 0; i < get_global_size(0); i++) {
        real3 offset = bodies[i].position - position;
        real near = closeness(offset, softening);
        sum += offset * (bodies[i].mass * near * near * near);
    }
    return sum;
}

/// Adds up the energy of each group of bodies.
__attribute__((reqd_work_group_size(TILE, 1, 1)))
kernel void energy(global const Body *bodies, real softening, local real *tile, global real *sums) {
    Body own = bodies[get_global_id(0)];
    real potential = 0;
    for (size_t i = 0; i < get_global_size(0); i++) {
        if (i != get_global_id(0)) {
            potential -= bodies[i].mass * closeness(bodies[i].position - own.position, softening);
        }
    }
    tile[get_local_id(0)] = own.mass * (dot(own.velocity, own.velocity) + potential) / 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        real sum = 0;
        for (int i = 0; i < TILE; i++) sum += tile[i];
        sums[get_group_id(0)] = sum;
    }
}
