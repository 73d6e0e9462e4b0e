// The solver's grid, as a FillView presents it.
#include "goo/layout.glsl"
#include "render/layout.glsl"

layout(push_constant) uniform Constants { DrawConstants draw; };
layout(std430, binding = kTableSlot) restrict readonly buffer Table {
    GridCounts counts;
    int table[];
};
layout(std430, binding = kKeysSlot) restrict readonly buffer Keys { ivec4 keys[]; };

#include "goo/find_block.glsl"

int block_count() { return counts.blocks <= draw.block_capacity ? counts.blocks : 0; }

ivec3 brick_origin(int block) {
    return kBrickSide *
           ivec3(block % kAtlasBricks, block / kAtlasBricks % kAtlasBricks, block / (kAtlasBricks * kAtlasBricks));
}
