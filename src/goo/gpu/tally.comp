#version 450
// The body frame, first pass. One group sums up one chunk of particles. CPU twin: characters.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/character_buffers.glsl"

#include "goo/gpu/reduce.glsl"

void main() {
    Chunk chunk = chunks[gl_WorkGroupID.x];
    ivec3 anchor = bodies[chunk.body].anchor;
    MotionSums own = empty_motion_sums();
    FOR_UNROLLED (part, kChunkSize / kTallyGroupSize) {
        int i = part * kTallyGroupSize + int(gl_LocalInvocationIndex);
        Particle particle = particles[chunk.first + min(i, chunk.count - 1)];
        if (i < chunk.count) own = combined(own, motion_sums_of(particle, anchor));
    }
    own = reduced(own);
    if (gl_LocalInvocationIndex == 0) tallies[gl_WorkGroupID.x] = own;
}
