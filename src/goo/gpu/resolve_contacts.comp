#version 450
// After a substep, one invocation adds the impulse of one contact to `kicks`. CPU twin: body_contacts.cpp.
#include "goo/gpu/common.glsl"

#include "goo/gpu/contact_buffers.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Contacts { ListedContact contacts[]; };

void main() {
    for (int i = int(gl_GlobalInvocationID.x); i < counts.contacts; i += int(gl_NumWorkGroups.x) * kGroupSize) {
        ListedContact listed = contacts[i];
        int block = listed.node / kBlockNodes;
        if (pass.substep < substeps_in(block)) resolve_contact(keys[block].w, listed.node, listed.contact);
    }
}
