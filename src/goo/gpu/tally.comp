#version 450
// The body frame, first pass. One group sums up one chunk of particles. CPU twin: particle_kernels.cpp.
#include "goo/gpu/common.glsl"

#include "goo/gpu/particles.glsl"

#include "goo/gpu/reduce.glsl"
layout(std430) restrict writeonly buffer Tallies { MotionSums tallies[]; }; // for each chunk

void main() {
    Chunk chunk = chunks[gl_WorkGroupID.x];
    ivec3 anchor = bodies[chunk.body].anchor;
    MotionSums own = empty_motion_sums();
    FOR_UNROLLED (part, kChunkSize / kTallyGroupSize) {
        int i = part * kTallyGroupSize + int(gl_LocalInvocationIndex);
        Particle particle = load_particle(chunk.first + min(i, chunk.count - 1));
        vec3 position = vec3(first_cell(particle.bin) - anchor) + particle.position;
        own = combined(own, motion_sums_of(float(i < chunk.count), position, velocity_of(particle), particle.fill));
    }
    own = reduced(own);
    if (gl_LocalInvocationIndex == 0) tallies[gl_WorkGroupID.x] = own;
}
