#version 450
// One invocation copies one particle from one buffer of streams to another, and gives it a body's number.
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"
#include "goo/gpu/particle_streams.glsl"
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { ParticleCopy copy; };
layout(std430) restrict readonly buffer Particles { ivec4 source[]; };
layout(std430) restrict writeonly buffer CopiedParticles { ivec4 target[]; };

// A capacity of 0 stands for an array of whole Particles.
int index_of(int particle, int part, int capacity) {
    return capacity == 0 ? 7 * particle + part : stream_index(particle, part, capacity);
}

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= copy.count) return;
    FOR_UNROLLED (part, 7) {
        ivec4 words = source[index_of(copy.from + i * copy.stride, part, copy.source_capacity)];
        if (part == 1) words.w = copy.body;
        target[index_of(copy.to + i, part, copy.target_capacity)] = words;
    }
}
