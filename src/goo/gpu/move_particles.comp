#version 450
// One invocation copies one particle to a buffer that leaves some bodies out, and gives it its body's new number.
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { ParticleMove move; };
layout(std430) restrict readonly buffer Particles { Particle before[]; };
layout(std430) restrict writeonly buffer MovedParticles { Particle after[]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= move.count) return;
    Particle particle = before[move.from + i];
    particle.bin.w -= move.bodies_removed;
    after[move.to + i] = particle;
}
