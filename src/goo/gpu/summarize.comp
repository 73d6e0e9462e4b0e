#version 450
// One group sums up one chunk of particles for the host, in a fixed order. CPU twin: measure_motion().
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430, binding = kChunksSlot) restrict readonly buffer Chunks { Chunk chunks[]; };
layout(std430, binding = kOutputSlot) restrict writeonly buffer Summaries { ChunkSummary summaries[]; };

shared mat4 partial[kGroupSize]; // the four vectors of a ChunkSummary

mat4 combine(mat4 a, mat4 b) { return mat4(a[0] + b[0], a[1] + b[1], min(a[2], b[2]), max(a[3], b[3])); }

void main() {
    int t = int(gl_LocalInvocationIndex);
    Chunk chunk = chunks[gl_WorkGroupID.x];
    ivec3 origin = first_cell(particles[chunk.first].bin);
    mat4 own = mat4(vec4(0.0), vec4(0.0), vec4(1e30), vec4(-1e30));
    FOR_UNROLLED (part, kChunkSize / kGroupSize) {
        int i = part * kGroupSize + t;
        Particle p = particles[chunk.first + min(i, chunk.count - 1)];
        vec3 position = vec3(first_cell(p.bin) - origin) + p.position;
        vec3 velocity = vec3(p.motion[0].w, p.motion[1].w, p.motion[2].w);
        float speed = max(abs(velocity.x), max(abs(velocity.y), abs(velocity.z)));
        float counted = float(i < chunk.count);
        own = combine(own, mat4(vec4(position * counted, 0.0), vec4(velocity * counted, 0.0),
                                vec4(position, -p.grounded), vec4(position, speed)));
    }
    for (int stride = kGroupSize / 2; stride > 0; stride /= 2) {
        if (t >= stride && t < 2 * stride) partial[t] = own;
        barrier();
        if (t < stride) own = combine(own, partial[t + stride]);
    }
    if (t == 0) summaries[gl_WorkGroupID.x] = ChunkSummary(origin, 0, own[0], own[1], own[2], own[3]);
}
