#version 450
// One invocation copies one of a few evenly spaced particles, to be read back.
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { ParticleSampling sampling; };
layout(std430) restrict readonly buffer Particles { Particle particles[]; };
layout(std430) restrict writeonly buffer Sampled { Particle sampled[]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < sampling.count) sampled[i] = particles[sampling.first + i * sampling.stride];
}
