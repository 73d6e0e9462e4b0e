#version 450
// After a transfer's substeps, one group leaves one block's results for the particles, and adds the block to its body's
// drift, to its ground and to the load on each collider. CPU twins: grid_kernels.cpp and wall_samples.cpp.
#define WRITES_SUMS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/grid_layout.glsl"
#include "goo/gpu/level_buffers.glsl"
#include "goo/gpu/sums.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict readonly buffer Grid { vec4 grid[]; };
layout(std430) restrict buffer Motions { NodeMotion motions[]; };
layout(std430) restrict readonly buffer Walls { NodeWalls walls[]; };
layout(std430) restrict readonly buffer Kicks { int kicks[]; };

#include "goo/gpu/kicks.glsl"

const int kNoWatch = 0x7fffffff;
shared int next_watch, lowest_watch[1]; // an array of one is uniform in WGSL

// The lowest `watch` of the group's invocations.
int group_min(int watch) {
    if (gl_LocalInvocationIndex == 0) next_watch = kNoWatch;
    barrier();
    if (watch != kNoWatch) atomicMin(next_watch, watch);
    barrier();
    if (gl_LocalInvocationIndex == 0) lowest_watch[0] = next_watch;
    barrier();
    return lowest_watch[0];
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_BLOCKS(block) {
        if (!has_mass(block)) continue;
        ivec4 key = keys[block];
        BodyParams body = bodies[key.w];
        SubstepRange substeps = substeps_of(key.w);
        int node = block * kBlockNodes + t;
        ivec3 cell = first_cell(key) + node_in_block(t);
        NodeWalls node_walls = walls[node];
        float fill = motions[node].fill;
        vec3 velocity = with_kick(grid[grid_index(substeps.count, kNodePlane, node)].xyz, substeps.count - 1, node);
        if (fill == 0.0) velocity = vec3(0.0); // the substeps write only the nodes that have mass
        vec3 displacement = motions[node].displacement + velocity;
        motions[node] = NodeMotion(displacement, node_walls.samples.w, velocity, fill);
        add_block_to_sums(body_sums(key.w, kDriftSums),
                          drift_moments_of(fill, displacement, velocity, body, substeps.count));

        mat4 ground = mat4(0.0);
        ivec2 watches = ivec2(kNoWatch);
        FOR_UNROLLED (wall, 2) {
            if (fill == 0.0 || node_walls.samples.x == 0u || node_walls.pushes[wall].w == 0.0) continue;
            Constraint c =
                wall_constraint(node_walls.samples, wall, node_walls.surfaces[wall], fill, body.material.packing_rate);
            bool touches = is_touching(c, displacement, substeps.count);
            if (touches)
                ground += ground_sums_of(node_walls.samples, wall, fill * kParticlesPerCell, body, cell,
                                         body.substeps * body.dt);
            int watch = watch_of(node_walls.samples, wall, body);
            if (watch >= 0 && (touches || node_walls.pushes[wall].xyz != vec3(0.0))) watches[wall] = watch;
        }
        if (pass.transfer == body.transfers - 1) add_block_to_sums(body_sums(key.w, kGroundSums), ground);
        for (int watch = group_min(min(watches.x, watches.y)); watch != kNoWatch;
             watch = group_min(min(watches.x, watches.y))) {
            mat4 load = mat4(0.0);
            FOR_UNROLLED (wall, 2) {
                if (watches[wall] != watch) continue;
                watches[wall] = kNoWatch;
                load += load_of(node_walls.pushes[wall].xyz * (fill * kParticlesPerCell),
                                fill * substeps.count / body.substeps, lever_arm(cell - body.anchor),
                                unpack_direction(node_walls.samples[wall]));
            }
            add_block_to_sums(watch_sums(watch), load);
        }
    }
}
