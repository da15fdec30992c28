#pragma once

#ifndef CHARGED
#define CHARGED 4
#endif
#ifndef TRAIL
#define TRAIL 2
#endif

/// What a particle reacts to.
typedef enum { NEUTRAL, HEAVY, KIND_CHARGED = CHARGED } Kind;

typedef REAL real;

/// One particle.
typedef struct {
    char tag;
#ifdef EXTRA_FIELD
    char extra;
#endif
    char colour;
#ifdef IN_THE_GAP
    short hidden;
#endif
    float3 position;
    real mass; ///< In kilograms.
    Kind kind;
    short trail[TRAIL][3];
    union {
        uint bits;
        float charge;
    };
#ifdef EXTRA_TAIL
    float4 tail;
#endif
} Particle;
