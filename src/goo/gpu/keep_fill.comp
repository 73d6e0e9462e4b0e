#version 450
// One invocation keeps one node's fill and velocity from the last grid of a run, for the sockets and for drawing.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430, binding = kOutputSlot) restrict writeonly buffer Flows { uvec2 flows[]; };

void main() {
    int nodes = block_count() * kBlockNodes;
    for (int node = int(gl_GlobalInvocationID.x); node < nodes; node += int(gl_NumWorkGroups.x) * kBlockNodes) {
        int body = keys[node / kBlockNodes].w;
        ivec4 sums = grids[grid_start(run_length(bodies[body].substeps) - 1) + node];
        fill[node] = packHalf2x16(vec2(mass_of(sums) / kParticlesPerCell, solid_of(walls[node])));
        flows[node] = pack_flow(free_velocity(sums, vec3(0.0)).xyz / bodies[body].dt);
    }
}
