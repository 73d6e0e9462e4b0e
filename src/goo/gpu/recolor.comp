#version 450
// One invocation changes one particle's dye.
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"
#include "goo/gpu/particle_streams.glsl"
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { ParticleRecoloring job; };
layout(std430) restrict buffer Particles { ivec4 particles[]; };

void main() {
    int i = job.first + int(gl_GlobalInvocationID.x);
    if (i >= job.first + job.count) return;
    Particle p;
    p.position = intBitsToFloat(particles[stream_index(i, 0, job.capacity)].xyz);
    p.bin = particles[stream_index(i, 1, job.capacity)];
    p.dye = uint(particles[stream_index(i, 6, job.capacity)].w);
    particles[stream_index(i, 6, job.capacity)].w = int(recolored(p, job.change));
}
