#version 450
// After a substep, one invocation adds the impulses of one node's contacts to `kicks`. CPU twin: body_contacts.cpp.
#include "goo/gpu/common.glsl"

#include "goo/gpu/contact_buffers.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Contacts { NodeContact contacts[]; };

void main() {
    int nodes = block_count() * kBlockNodes;
    for (int node = int(gl_GlobalInvocationID.x); node < nodes; node += int(gl_NumWorkGroups.x) * kGroupSize) {
        FOR_ROLLED (i, kContactsPerNode) {
            NodeContact contact = contacts[i * pass.block_capacity * kBlockNodes + node];
            int body = keys[node / kBlockNodes].w;
            if (contact.normal == 0u || pass.substep >= substeps_of(body).count) break;
            resolve_contact(body, node, contact);
        }
    }
}
