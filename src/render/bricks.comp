#version 450
// One group blurs the fill around one block into its brick, and notes the range of values within the block.
#include "render/grid.glsl"
layout(local_size_x = 64) in;
layout(std430, binding = kNodesSlot) restrict readonly buffer Nodes { uint nodes[]; };
layout(std430, binding = kRangesSlot) restrict writeonly buffer Ranges { vec2 ranges[]; };
layout(binding = kAtlasSlot, r16f) restrict writeonly uniform image3D atlas;

// The block and its 26 neighbours, then that blurred along z, then along y too.
const int kSide = 12;
shared int neighbours[27];
shared float raw[kSide * kSide * kSide], once[kSide * kSide * kBrickSide], twice[kSide * kBrickSide * kBrickSide];
shared uint least, most;

#define BLUR(from, i, stride)                                                                                          \
    ((from[i] + from[i + 4 * stride] + 4.0 * (from[i + stride] + from[i + 3 * stride]) + 6.0 * from[i + 2 * stride]) / \
     16.0)

// Beside a collider, the fill of the room that is left. The surface then runs a little way into the collider, where the
// host's depth cuts it, instead of leaving a dark film of air.
float wetted_fill(uint node) {
    vec2 fill_and_solid = unpackHalf2x16(node);
    return min(fill_and_solid.x / max(1.0 - fill_and_solid.y, 0.15), 1.0);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        if (t < 27) neighbours[t] = find_block(keys[block] + ivec4(step_of_link(t), 0), draw.table_mask);
        if (t == 0) least = floatBitsToUint(1.0), most = 0u;
        barrier();
        for (int link = 0; link < 27; ++link) {
            ivec3 at = 4 * (step_of_link(link) + 1) + node_in_block(t);
            raw[(at.z * kSide + at.y) * kSide + at.x] =
                neighbours[link] < 0 ? 0.0 : wetted_fill(nodes[neighbours[link] * kBlockNodes + t]);
        }
        barrier();
        for (int i = t; i < once.length(); i += 64) once[i] = BLUR(raw, i, kSide * kSide);
        barrier();
        for (int i = t; i < twice.length(); i += 64) {
            int from = i / (kSide * kBrickSide) * kSide * kSide + i % (kSide * kBrickSide);
            twice[i] = BLUR(once, from, kSide);
        }
        barrier();
        for (int z = 0; z < kBrickSide; ++z) {
            ivec3 at = ivec3(t % kBrickSide, t / kBrickSide, z);
            int from = (z * kBrickSide + at.y) * kSide + at.x;
            float value = BLUR(twice, from, 1);
            imageStore(atlas, brick_origin(block) + at, vec4(value));
            if (any(lessThan(at, ivec3(kBrickApron))) || any(greaterThan(at, ivec3(kBrickApron + 4)))) continue;
            atomicMin(least, floatBitsToUint(value));
            atomicMax(most, floatBitsToUint(value));
        }
        barrier();
        if (t == 0) ranges[block] = vec2(uintBitsToFloat(least), uintBitsToFloat(most));
    }
}
