#version 450
// One invocation keeps one node's fill from the last grid of a run, for the sockets and for drawing.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;

void main() {
    int nodes = block_count() * kBlockNodes;
    for (int node = int(gl_GlobalInvocationID.x); node < nodes; node += int(gl_NumWorkGroups.x) * kBlockNodes) {
        int last = run_length(bodies[keys[node / kBlockNodes].w].substeps) - 1;
        fill[node] =
            packHalf2x16(vec2(mass_of(grids[grid_start(last) + node]) / kParticlesPerCell, solid_of(walls[node])));
    }
}
