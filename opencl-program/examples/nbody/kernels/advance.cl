#include "body.h"

/// Changes each body's velocity by the pull of all others.
/// @param dt The length of the step.
/// @param softening The distance below which the pull stops growing.
kernel void advance(global Body *bodies, real dt, real softening) {
    global Body *own = &bodies[get_global_id(0)];
    own->velocity += dt * pull(bodies, own->position, softening);
}

/// Moves each body along its velocity.
kernel void drift(global Body *bodies, real dt) {
    global Body *own = &bodies[get_global_id(0)];
    own->position += dt * own->velocity;
}
