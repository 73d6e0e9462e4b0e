// Jarzynski and Olano 2020's PCG hash. SHARED (core/shared.glsl) lets it compile as GLSL and as C++.
#ifndef OOZE_CORE_SCRAMBLE_GLSL
#define OOZE_CORE_SCRAMBLE_GLSL
#include "core/shared.glsl"

SHARED uint pcg_hash(uint x) {
    x = x * 747796405u + 2891336453u;
    x = ((x >> ((x >> 28u) + 4u)) ^ x) * 277803737u;
    return (x >> 22u) ^ x;
}

#endif
