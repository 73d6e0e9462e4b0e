#version 450
// One invocation finds where one node meets other bodies in a transfer, and lists the nearest contacts, in any order.
// Expects slow_terms.comp. CPU twin: body_contacts.cpp.
#define TABLE_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/contact_buffers.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict readonly buffer Neighbours { int neighbours[]; };
layout(std430) restrict writeonly buffer Contacts { ListedContact contacts[]; };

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
        if (first.normal == 0u) continue;
        int entry = atomicAdd(counts.contacts, second.normal != 0u ? 2 : 1);
        contacts[entry] = ListedContact(first, node);
        if (second.normal != 0u) contacts[entry + 1] = ListedContact(second, node);
    }
}
