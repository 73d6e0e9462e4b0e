#version 450
// One invocation takes one node's fill back to the time that is drawn, by following the goo's velocity forward (Stam
// 1999). Only the change of shape is undone here, since poses.comp moves the body back as a whole.
#include "render/constants.glsl"
layout(std430) restrict readonly buffer Table {
    GridCounts counts;
    int table[];
};
layout(std430) restrict readonly buffer Keys { ivec4 keys[]; };
layout(std430) restrict readonly buffer Nodes { uint nodes[]; };
layout(std430) restrict readonly buffer Flows { uvec2 flows[]; };
layout(std430) restrict readonly buffer Bodies { DrawnBody bodies[]; };
layout(std430) restrict writeonly buffer Rewound { uint rewound[]; };

#include "goo/find_block.glsl"

shared int neighbours[27];

// Returns -1 for a node in no block.
int node_index(ivec3 node) {
    int block = neighbours[link_to(node >> 2)];
    return block < 0 ? -1 : block * kBlockNodes + index_in_block(node);
}

float fill_of(int index) { return index < 0 ? 0.0 : unpackHalf2x16(nodes[index]).x; }

// The mean is wide, so that the air which the goo has just left has a velocity too.
vec3 velocity_near(ivec3 node, vec3 otherwise) {
    vec4 sum = 1e-4 * vec4(otherwise, 1.0);
    FOR_UNROLLED (i, 9) {
        int index = node_index(i == 8 ? node : node + 2 * tile_corner(i) - 1);
        if (index >= 0)
            sum += fill_of(index) * vec4(unpackHalf2x16(flows[index].x), unpackHalf2x16(flows[index].y).x, 1.0);
    }
    return sum.xyz / sum.w;
}

void main() {
    int t = int(gl_LocalInvocationIndex), blocks = counts.blocks <= draw.block_capacity ? counts.blocks : 0;
    for (int block = int(gl_WorkGroupID.x); block < blocks; block += int(gl_NumWorkGroups.x)) {
        if (t < 27) neighbours[t] = find_block(keys[block] + ivec4(step_of_link(t), 0), draw.table_mask);
        barrier();
        int number = keys[block].w;
        vec3 whole = bodies[number].velocity;
        vec3 ahead = node_in_block(t) +
                     limit_length((velocity_near(node_in_block(t), whole) - whole) * bodies[number].lead, kMaxRewind);
        float fill = 0.0;
        FOR_UNROLLED (corner, 8) {
            vec3 weights = 1.0 - abs(fract(ahead) - tile_corner(corner));
            fill += weights.x * weights.y * weights.z * fill_of(node_index(ivec3(floor(ahead)) + tile_corner(corner)));
        }
        rewound[block * kBlockNodes + t] = packHalf2x16(vec2(fill, unpackHalf2x16(nodes[block * kBlockNodes + t]).y));
        barrier();
    }
}
