#version 450
// One group splits a body by a plane, whose place it chooses so that the parts have the sizes that the host expects. It
// lists the particles behind the plane and then the rest, each in their order. The plane is found by radix selection.
#include "goo/gpu/common.glsl"

#include "goo/gpu/particles.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Edit { ParticleEdit edit; };
layout(std430) restrict writeonly buffer Picks { ParticlePick picks[]; };

shared int histogram[kGroupSize];
shared ivec2 segment_counts[kGroupSize]; // the particles below the plane's key, and those with that key

// 24 bits that rise along the normal, in 256ths of a cell.
int key_of(int i) {
    Particle p = load_particle(edit.first + i);
    float height = dot(vec3(first_cell(p.bin) - edit.from_cell) + p.position, edit.normal);
    return int(clamp(height, -32767.0, 32767.0) * 256.0) + (1 << 23);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    int plane_key = 0, ties_behind = edit.first_pick;
    for (int shift = 16; shift >= 0; shift -= 8) {
        histogram[t] = 0;
        barrier();
        for (int i = t; i < edit.count; i += kGroupSize) {
            int digit = (key_of(i) - plane_key) >> shift;
            if (digit >= 0 && digit < kGroupSize) atomicAdd(histogram[digit], 1);
        }
        barrier();
        int digit = 0;
        for (; digit < kGroupSize - 1 && histogram[digit] <= ties_behind; ++digit) ties_behind -= histogram[digit];
        plane_key += digit << shift;
        barrier();
    }

    int length = (edit.count + kGroupSize - 1) / kGroupSize, end = min((t + 1) * length, edit.count);
    ivec2 seen = ivec2(0);
    for (int i = t * length; i < end; ++i) seen += ivec2(key_of(i) < plane_key, key_of(i) == plane_key);
    segment_counts[t] = seen;
    barrier();
    seen = ivec2(0);
    for (int other = 0; other < t; ++other) seen += segment_counts[other];
    for (int i = t * length; i < end; ++i) {
        int key = key_of(i), behind = seen.x + min(seen.y, ties_behind);
        bool is_behind = key < plane_key || (key == plane_key && seen.y < ties_behind);
        picks[is_behind ? behind : edit.first_pick + i - behind] = ParticlePick(vec3(0.0), i);
        seen += ivec2(key < plane_key, key == plane_key);
    }
}
