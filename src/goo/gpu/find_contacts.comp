#version 450
// One invocation finds where one node meets other bodies in a transfer, and keeps the nearest contacts. Expects
// slow_terms.comp. CPU twin: body_contacts.cpp.
#include "goo/gpu/common.glsl"

#include "goo/gpu/contact_buffers.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict readonly buffer Neighbours { int neighbours[]; };
layout(std430) restrict writeonly buffer Contacts { NodeContact contacts[]; };

// The gap is in the high bits, and the bits of a positive half float rise with its value.
bool is_nearer(NodeContact a, NodeContact b) {
    return a.normal != 0u && (b.normal == 0u || a.body_and_gap < b.body_and_gap);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_BLOCKS(block) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t;
        NodeContact first = NodeContact(0, 0u, 0u, 0u), second = first;
        int end = motions[node].fill > 0.0 ? bodies[key.w].end_neighbour : 0;
        for (int n = bodies[key.w].first_neighbour; n < end; ++n) {
            NodeContact found = find_contact(key.w, node, first_cell(key) + node_in_block(t), neighbours[n]);
            if (is_nearer(found, first)) {
                second = first;
                first = found;
            } else if (is_nearer(found, second)) {
                second = found;
            }
        }
        contacts[node] = first;
        contacts[pass.block_capacity * kBlockNodes + node] = second;
    }
}
