#version 450
// One invocation copies one particle to a buffer that leaves a body out, and renumbers the bodies after it.
#include "goo/gpu/layout.glsl"
#include "goo/layout.glsl"
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { Removal removal; };
layout(std430, binding = kParticlesSlot) restrict readonly buffer Before { Particle before[]; };
layout(std430, binding = kOutputSlot) restrict writeonly buffer After { Particle after[]; };

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= removal.remaining) return;
    bool is_later = i >= removal.first;
    Particle particle = before[is_later ? i + removal.count : i];
    particle.bin.w -= int(is_later);
    after[i] = particle;
}
