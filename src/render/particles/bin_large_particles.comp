#version 450
// One invocation writes some of the large particles into their cells' lists.
#include "render/particles/particle_common.glsl"

void main() {
    for (int i = group_number() * kParticleGroupSize + int(gl_LocalInvocationIndex); i < large_particle_count;
         i += group_count() * kParticleGroupSize)
        order[cells[large_particles[i].cell] + large_particles[i].rank] = ivec4(i, large_particles[i].pixels, 0);
}
