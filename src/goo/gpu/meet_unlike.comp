#version 450
// One invocation meets one node of grid `run.substep` with the bodies of larger cells near it, and sums the impulses
// in `kicks`. Expects the slopes. CPU twin: fields.cpp.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;

vec4 flow_at(int node, int body) { return free_velocity(grids[grid_start(run.substep) + node], bodies[body].gravity); }
uint slope_at(int node) { return slopes[node]; }

void kick(int node, vec3 momentum) {
    FOR_UNROLLED (axis, 3) atomicAdd(kicks[3 * node + axis], int(roundEven(momentum[axis] * kFixedOne)));
}

#include "goo/unlike_contact.glsl"

void main() {
    int t = int(gl_LocalInvocationIndex);
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t;
        if (run.substep >= run_length(bodies[key.w].substeps) || grids[grid_start(run.substep) + node].w == 0) continue;
        for (int other = 0; other < run.body_count; ++other) {
            if (is_coarser_neighbour(key.w, other))
                meet_coarser(key.w, node, first_cell(key) + node_in_block(t), other);
        }
    }
}
