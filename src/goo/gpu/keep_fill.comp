#version 450
// One invocation keeps one node's fill and velocity from the last grid of a run, for sockets, queries and drawing.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict writeonly buffer Flows { uvec2 flows[]; };
layout(std430) restrict writeonly buffer CoarseDensityGrid { CoarseDensityBlock density_grid[]; };

void main() {
    int nodes = block_count() * kBlockNodes;
    for (int node = int(gl_GlobalInvocationID.x); node < nodes; node += int(gl_NumWorkGroups.x) * kBlockNodes) {
        int body = keys[node / kBlockNodes].w;
        int grid = grid_start(run_length(bodies[body].substeps) - 1);
        ivec4 sums = grids[grid + node];
        if (node % kBlockNodes == 0) density_grid[node / kBlockNodes].key = keys[node / kBlockNodes];
        if (node % 8 == 0) {
            uint fills = 0u;
            FOR_UNROLLED (i, 8) fills |= quantized_fill(mass_of(grids[grid + node + i]) / kParticlesPerCell, i);
            density_grid[node / kBlockNodes].fills[node / 8 % 8] = fills;
        }
        fill[node] = packHalf2x16(vec2(mass_of(sums) / kParticlesPerCell, solid_of(walls[node])));
        flows[node] = pack_flow(free_velocity(sums, vec3(0.0)).xyz / bodies[body].dt);
    }
}
