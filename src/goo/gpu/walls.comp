#version 450
// One group samples the level at one block's nodes, and finds how their walls move in a transfer. Between steps it only
// samples. Expects the witnesses, and runs beside scatter.comp. CPU twin: wall_samples.cpp.
#define LINKS_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/level_buffers.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict readonly buffer Witnesses { uint witnesses[]; };
layout(std430) restrict buffer Walls { NodeWalls walls[]; };
layout(std430) restrict writeonly buffer Motions { NodeMotion motions[]; };

shared uint nearby[kBinNodes];

uint witness_at(ivec3 node) { return nearby[index_in_cube(node + 1, kBinNodeSide)]; }

#include "goo/walls.glsl"

// A node has mass exactly if a particle's nearest node is next to it.
bool is_near_goo(ivec3 node) {
    uint all_bits = kNoWitness;
    FOR_UNROLLED (i, kNeighbours) all_bits &= witness_at(node + step_of_link(i));
    return all_bits != kNoWitness;
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_BLOCKS(block) {
        ivec4 key = keys[block];
        BodyParams body = bodies[key.w];
        bool is_between_steps = pass.transfer == kBetweenSteps;
        SubstepRange substeps = is_between_steps ? SubstepRange(body.substeps, 0) : substeps_of(key.w);
        int node = block * kBlockNodes + t;
        uvec4 samples = uvec4(0u);
        bool has_goo = t == 0 && pass.samples_level == 0 && has_mass(block);
        if (pass.samples_level != 0) {
            for (int i = t; i < kBinNodes; i += kBlockNodes) {
                int near = node_near(block, point_in_cube(i, kBinNodeSide) - 1);
                nearby[i] = near < 0 ? kNoWitness : witnesses[near];
            }
            barrier();
            has_goo = is_near_goo(node_in_block(t));
            if (has_goo)
                samples =
                    sample_walls(frame_of(body, key), node_in_block(t), substeps.first * body.dt, body.is_mls != 0);
            if (has_goo && !is_between_steps)
                samples = with_grips(samples, body, first_cell(key) + node_in_block(t), substeps.first * body.dt);
            walls[node].samples = samples;
            barrier();
        } else {
            samples = walls[node].samples;
        }
        if (has_goo) links[block * kLinks + kSubstepsLink] = max(substeps.count, 1);
        motions[node].tag = samples.w;
        FOR_UNROLLED (wall, 2) {
            if (is_between_steps || samples.x == 0u) break;
            bool may_reach = may_reach_wall(samples, wall, body);
            walls[node].pushes[wall] = vec4(0.0, 0.0, 0.0, float(may_reach));
            if (!may_reach) continue;
            walls[node].surfaces[wall] = wall_surface_of(samples, wall, body, first_cell(key) + node_in_block(t),
                                                         (substeps.first + 0.5 * substeps.count) * body.dt);
        }
    }
}
