#version 450
// Before the binning between steps, one invocation counts one particle. Expects cleared counts.
#include "goo/gpu/common.glsl"

#include "goo/gpu/particles.glsl"
#include "goo/gpu/spray_counts.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict buffer SprayCounts { int spray_counts[]; };

void main() {
    int particle = particle_of_invocation();
    if (particle < 0) return;
    Particle p = load_particle(particle);
    uint slot = spray_slot(p.bin);
    // One particle with goo around it keeps its whole bin on the grid.
    if (spray_counts[slot] < kMinBinParticles)
        atomicAdd(spray_counts[slot], p.fill < kMinBinFill ? 1 : kMinBinParticles);
}
