#version 450
// One group copies the sums of scatter_dyes.comp around one block into its brick.
#include "render/constants.glsl"
layout(std430) restrict readonly buffer Table {
    GridCounts counts;
    int table[];
};
layout(std430) restrict readonly buffer Keys { ivec4 keys[]; };
layout(std430) restrict readonly buffer GivenBodies { DrawnBody bodies[]; };
layout(std430) restrict readonly buffer DyeSums { uvec4 sums[]; };
layout(rgba16f) restrict writeonly uniform image3D dye_atlas;

#include "goo/find_block.glsl"

void main() {
    int block = group_number();
    if (block >= counts.blocks || counts.blocks > draw.block_capacity || bodies[keys[block].w].dye_contrast == 0.0)
        return;
    for (int i = int(gl_LocalInvocationIndex); i < kFlowSide * kFlowSide * kFlowSide; i += kTileSize) {
        ivec3 node = ivec3(i, i / kFlowSide, i / (kFlowSide * kFlowSide)) % kFlowSide;
        int near = node >> 2 == ivec3(0) ? block : find_block(keys[block] + ivec4(node >> 2, 0), draw.table_mask);
        vec4 sum = near < 0 ? vec4(0.0) : vec4(sums[near * kBlockNodes + index_in_block(node)]) * kDyeUnit;
        imageStore(dye_atlas, kFlowSide * brick_coordinates(block) + node, sum);
    }
}
