#version 450
// Between steps, one invocation keeps one node's fill and velocity, for sockets, queries and drawing.
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/grid_layout.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict readonly buffer Grid { ivec4 grid[]; };
layout(std430) restrict readonly buffer Walls { NodeWalls walls[]; };
layout(std430) restrict writeonly buffer Fill { uint fill[]; }; // see FillView
layout(std430) restrict writeonly buffer Flows { uvec2 flows[]; };
layout(std430) restrict writeonly buffer CoarseDensityGrid { CoarseDensityBlock density_grid[]; };

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_BLOCKS(block) {
        int node = block * kBlockNodes + t, first = grid_index(kSumsHalf, kNodePlane, node);
        if (t == 0) density_grid[block].key = keys[block];
        if (t % 8 == 0) {
            uint fills = 0u;
            FOR_UNROLLED (i, 8) fills |= quantized_fill(mass_of(grid[first + i]) / kParticlesPerCell, i);
            density_grid[block].fills[t / 8] = fills;
        }
        fill[node] = packHalf2x16(vec2(mass_of(grid[first]) / kParticlesPerCell, solid_of(walls[node].samples.w)));
        flows[node] = pack_flow(scattered_velocity(grid[first]) / bodies[keys[block].w].dt);
    }
}
