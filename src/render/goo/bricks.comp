#version 450
// One group blurs the fill around one block into its bricks, and enters the block in the table that rays read.
#include "render/constants.glsl"
layout(std430) restrict readonly buffer Table {
    GridCounts counts;
    int table[];
};
layout(std430) restrict readonly buffer Keys { ivec4 keys[]; };
layout(std430) restrict readonly buffer Nodes { uint nodes[]; };
layout(std430) restrict readonly buffer Flows { uvec2 flows[]; };
layout(std430) restrict readonly buffer GivenBodies { DrawnBody bodies[]; };
layout(std430) restrict writeonly buffer Entries { uvec4 entries[]; };
layout(rgba16f) restrict writeonly uniform image3D atlas;
layout(rgba16f) restrict writeonly uniform image3D flow_atlas;

#include "goo/find_block.glsl"

const int kSide = 12; // nodes across a block and its two neighbours
const int kRowValues = kSide * kSide * kBrickSide;
shared int neighbours[27];
shared float row_blur[kRowValues], row_slope[kRowValues], row_bend[kRowValues];
shared uint contents;

float wetted_node(uint node) {
    vec2 fill_and_solid = unpackHalf2x16(node);
    return wetted_fill(fill_and_solid.x, fill_and_solid.y);
}

void filter_row(int row) {
    ivec2 yz = ivec2(row % kSide, row / kSide);
    float raw[kSide];
    FOR_UNROLLED (part, 3) {
        int block = neighbours[link_to(ivec3(part, yz >> 2) - 1)];
        int first = max(block, 0) * kBlockNodes + index_in_block(ivec3(0, yz));
        FOR_UNROLLED (x, 4) raw[4 * part + x] = block < 0 ? 0.0 : wetted_node(nodes[first + x]);
    }
    FOR_UNROLLED (x, kBrickSide) {
        vec3 sum = vec3(0.0);
        FOR_UNROLLED (tap, 5) sum += raw[x + tap] * vec3(kBlurTaps[tap], kSlopeTaps[tap], kBendTaps[tap]);
        int i = row * kBrickSide + x;
        row_blur[i] = sum.x;
        row_slope[i] = sum.y;
        row_bend[i] = sum.z;
    }
}

// Filters one column of a brick. Returns kHasAir and kHasGoo for the column's nodes within the block.
uint filter_column(ivec2 xy, ivec3 origin, float fill_scale) {
    vec3 layers[kSide]; // slopes along x and y, and value
    vec3 bends[kSide];  // second derivatives: xx, yy and xy
    FOR_UNROLLED (z, kSide) {
        layers[z] = bends[z] = vec3(0.0);
        FOR_UNROLLED (tap, 5) {
            int i = (z * kSide + xy.y + tap) * kBrickSide + xy.x;
            layers[z] +=
                vec3(row_slope[i] * kBlurTaps[tap], row_blur[i] * kSlopeTaps[tap], row_blur[i] * kBlurTaps[tap]);
            bends[z] +=
                vec3(row_bend[i] * kBlurTaps[tap], row_blur[i] * kBendTaps[tap], row_slope[i] * kSlopeTaps[tap]);
        }
    }
    uint found = 0u;
    FOR_UNROLLED (z, kBrickSide) {
        vec3 blurred = vec3(0.0), sloped = vec3(0.0), bend = vec3(0.0);
        float bend_z = 0.0;
        FOR_UNROLLED (tap, 5) {
            blurred += layers[z + tap] * kBlurTaps[tap];
            sloped += layers[z + tap] * kSlopeTaps[tap];
            bend += bends[z + tap] * kBlurTaps[tap];
            bend_z += layers[z + tap].z * kBendTaps[tap];
        }
        mat3 hessian = mat3(bend.xz, sloped.x, bend.zy, sloped.y, sloped.xy, bend_z);
        vec4 fill = surface_field(vec4(blurred.xy, sloped.z, blurred.z), hessian, fill_scale);
        imageStore(atlas, origin + ivec3(xy, z), fill);
        if (z >= kBrickApron && z <= kBrickApron + 4) found |= fill.w >= kSurfaceLevel ? kHasGoo : kHasAir;
    }
    return xy == clamp(xy, kBrickApron, kBrickApron + 4) ? found : 0u;
}

vec4 flow_at(ivec3 node) {
    int block = neighbours[link_to(node >> 2)];
    if (block < 0) return vec4(0.0);
    int i = block * kBlockNodes + index_in_block(node);
    return unpackHalf2x16(nodes[i]).x * vec4(unpackHalf2x16(flows[i].x), unpackHalf2x16(flows[i].y).x, 1.0);
}

void main() {
    int t = int(gl_LocalInvocationIndex), groups = int(gl_NumWorkGroups.x);
    // If the solver's grid overflowed, the goo did not move, so the previous bricks are still valid if they exist.
    if (counts.blocks > draw.block_capacity && draw.pass != 0) return;
    int blocks = counts.blocks <= draw.block_capacity ? counts.blocks : 0;
    for (int slot = int(gl_WorkGroupID.x) * kTileSize + t; slot <= draw.table_mask; slot += groups * kTileSize) {
        if (blocks == 0 || table[slot] == 0) entries[slot] = uvec4(0u);
    }
    for (int block = int(gl_WorkGroupID.x); block < blocks; block += groups) {
        if (t < 27) neighbours[t] = find_block(keys[block] + ivec4(step_of_link(t), 0), draw.table_mask);
        if (t == 0) contents = 0u;
        barrier();
        for (int row = t; row < kSide * kSide; row += kTileSize) filter_row(row);
        for (int i = t; i < kFlowSide * kFlowSide * kFlowSide; i += kTileSize) {
            ivec3 node = ivec3(i, i / kFlowSide, i / (kFlowSide * kFlowSide)) % kFlowSide;
            imageStore(flow_atlas, kFlowSide * brick_coordinates(block) + node, flow_at(node));
        }
        barrier();
        atomicOr(contents, filter_column(ivec2(gl_LocalInvocationID.xy), kBrickSide * brick_coordinates(block),
                                         bodies[keys[block].w].fill_scale));
        barrier();
        if (t == 0)
            entries[find_slot(keys[block], draw.table_mask)] = uvec4(pack_key(keys[block]), uint(block) | contents, 0u);
    }
}
