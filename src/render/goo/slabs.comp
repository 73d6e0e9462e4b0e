#version 450
// One group copies the fill of some of a body's blocks from their bricks into the body's slab. Missing blocks become
// zero.
#include "render/goo/bricks.glsl"
layout(r16f) restrict writeonly uniform image3D slabs;

void main() {
    choose_body(int(gl_WorkGroupID.y));
    ivec3 size = body.slab_size;
    int t = int(gl_LocalInvocationIndex);
    for (int i = int(gl_WorkGroupID.x); i < size.x * size.y * size.z; i += int(gl_NumWorkGroups.x)) {
        ivec3 node = 4 * ivec3(i % size.x, i / size.x % size.y, i / (size.x * size.y)) + (ivec3(t, t >> 2, t >> 4) & 3);
        node += body.slab_first;
        imageStore(slabs, node + body.to_slab, vec4(linear_fill(vec3(node)).w));
    }
}
