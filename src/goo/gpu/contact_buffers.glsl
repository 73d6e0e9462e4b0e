// What body_contact.glsl needs. Follows common.glsl. The velocities are those that `pass.substep` stored, or those from
// before the first substep if it is -1.
#include "goo/gpu/blocks.glsl"
#include "goo/gpu/grid_layout.glsl"

layout(std430) restrict readonly buffer Grid { vec4 grid[]; };
layout(std430) restrict readonly buffer Motions { NodeMotion motions[]; };
layout(std430) restrict buffer Kicks { int kicks[]; };

int node_beside(int body, int node, ivec3 step) {
    return step == ivec3(0) ? node : node_near(node / kBlockNodes, node_in_block(node % kBlockNodes) + step);
}
vec4 flow_at(int body, int node) { return grid[grid_index(pass.substep + 1, kNodePlane, node)]; }
vec3 displacement_at(int body, int node) { return motions[node].displacement; }
vec3 slope_at(int body, int node) { return unpack_direction(motions[node].tag); }

void kick(int body, int node, vec3 change) {
    FOR_UNROLLED (axis, 3)
        atomicAdd(kicks[kick_index(pass.substep, node) + axis], int(roundEven(change[axis] * kFixedOne)));
}

#include "goo/body_contact.glsl"
