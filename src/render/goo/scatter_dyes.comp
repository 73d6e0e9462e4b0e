#version 450
// One invocation adds one particle's absorption to its eight nearest nodes, in fixed point. The body is `draw.first`.
#include "render/constants.glsl"
layout(std430) restrict readonly buffer Table {
    GridCounts counts;
    int table[];
};
layout(std430) restrict readonly buffer Keys { ivec4 keys[]; };
layout(std430) restrict readonly buffer GivenBodies { DrawnBody bodies[]; };
layout(std430) restrict readonly buffer Points { ivec4 points[]; };
layout(std430) restrict buffer DyeSums { uint sums[]; };

#include "goo/find_block.glsl"

void main() {
    int number = group_number() * kTileSize + int(gl_LocalInvocationIndex);
    if (number >= bodies[draw.first].particles || counts.blocks > draw.block_capacity) return;
    int i = (bodies[draw.first].first_particle + number) * draw.point_stride;
    vec3 position = intBitsToFloat(points[i].xyz);
    vec3 absorption = bodies[draw.first].base_absorption +
                      bodies[draw.first].dye_contrast * unpack_dye(uint(points[draw.pass + i].w));
    vec4 share = vec4(clamp(absorption, 0.0, kMaxDye), 1.0) / (kParticlesPerCell * kDyeUnit);
    ivec4 bin = points[i + 1];
    for (int corner = 0; corner < 8; ++corner) {
        ivec3 node = ivec3(floor(position)) + tile_corner(corner);
        vec3 weights = 1.0 - abs(position - node);
        int block = find_block(bin + ivec4(node >> 2, 0), draw.table_mask);
        if (block < 0) continue;
        uvec4 units = uvec4(share * (weights.x * weights.y * weights.z) + 0.5);
        FOR_UNROLLED (channel, 4)
            atomicAdd(sums[4 * (block * kBlockNodes + index_in_block(node)) + channel], units[channel]);
    }
}
