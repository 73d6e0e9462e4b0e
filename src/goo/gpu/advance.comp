#version 450
// A whole substep in one pass. One group updates its job's nodes from the last grid, gathers, moves and deforms its
// particles, and scatters them to the next. CPU twin: kernels.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/tile.glsl"

#include "goo/gpu/gather.glsl"
#include "goo/gpu/scatter.glsl"
layout(local_size_x = kGroupSize) in;

// A body that has finished its run keeps its last grid for close.comp.
void clear_next_grid(int blocks) {
    int grid = grid_start(run.substep + 1);
    for (int node = int(gl_GlobalInvocationID.x); node < blocks * kBlockNodes;
         node += int(gl_NumWorkGroups.x) * kGroupSize) {
        if (run.substep < run.fewest_substeps ||
            run.substep < run_length(bodies[keys[node / kBlockNodes].w].substeps)) {
            grids[grid + node] = ivec4(0);
        }
    }
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    int blocks = block_count();
    FOR_JOBS (job) {
        ivec4 bin = jobs[job].key;
        BodyParams body = bodies[bin.w];
        if (run.substep >= run.fewest_substeps && run.substep >= run_length(body.substeps)) continue;
        bool has_particle = t < jobs[job].count;
        int slot = min(jobs[job].first + t, run.particle_count - 1);
        vec3 position = load3(kPosition, slot);
        load_tile(job, body, run.substep - 1);
        clear_tile();
        barrier();

        if (has_particle) {
            Strain strain = load_strain(slot);
            vec3 pull = load3(kPull, slot);
            Flow flow = gather(position, slot, bin, body, run.substep - 1);
            position += flow[3];
            Response response = deform(strain, gradient_of(flow), body.material);
            store3(kPosition, slot, position);
            store_strain(slot, response.strain);

            flow[3] += pull;
            Stencil stencil = stencil_at(position);
            Flow momentum = momentum_of(flow, response.stress, stencil.offset);
            if (is_in_tile(position)) {
                scatter(stencil, momentum);
            } else if (has_blocks(bin, stencil.base)) {
                scatter_outside_tile(stencil, momentum, bin, run.substep);
            } else {
                FOR_UNROLLED (axis, 3) particles[order[slot]].motion[axis].w = (flow[3][axis] - pull[axis]) / body.dt;
            }
        }
        barrier();
        flush_tile(job, run.substep);
    }
    clear_next_grid(blocks);
}
