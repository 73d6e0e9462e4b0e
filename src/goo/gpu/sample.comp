#version 450
// One invocation copies one of a few evenly spaced particles, to be read back.
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { int first, stride, count; };
layout(std430, binding = kParticlesSlot) restrict readonly buffer All { Particle particles[]; };
layout(std430, binding = kOutputSlot) restrict writeonly buffer Sampled { Particle sampled[]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < count) sampled[i] = particles[first + i * stride];
}
