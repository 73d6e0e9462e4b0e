#version 450
// One invocation takes one particle through a whole step, if the particle is free. CPU twin: sweep.cpp.
#define PARTICLES_ACCESS
#define WRITES_SUMS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/level_buffers.glsl"
#include "goo/gpu/particles.glsl"
#include "goo/gpu/spray_counts.glsl"
#include "goo/gpu/sums.glsl"

#include "goo/gpu/sweep.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Places { ivec2 places[]; };
layout(std430) restrict readonly buffer States { BodyState states[]; };

void main() {
    int particle = particle_of_invocation();
    if (particle < 0 || places[particle].x != kFreePlace || counts.blocks > pass.block_capacity) return;
    Particle p = load_particle(particle);
    BodyParams body = bodies[p.bin.w];
    p = rebinned(
        swept(in_free_flight(p, body, states[p.bin.w].shaping), p.position, 1.0, body, SubstepRange(0, body.substeps)));
    STORE_PARTICLE(particle, p);
}
