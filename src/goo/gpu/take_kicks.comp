#version 450
// One invocation moves one node's impulse from `kicks` into grid `run.substep`. Expects meet_unlike.comp.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;

void main() {
    int nodes = block_count() * kBlockNodes;
    for (int node = int(gl_GlobalInvocationID.x); node < nodes; node += int(gl_NumWorkGroups.x) * kBlockNodes) {
        ivec3 kick = ivec3(kicks[3 * node], kicks[3 * node + 1], kicks[3 * node + 2]);
        if (kick == ivec3(0)) continue;
        grids[grid_start(run.substep) + node].xyz += kick;
        FOR_UNROLLED (axis, 3) kicks[3 * node + axis] = 0;
    }
}
