#version 450
// One group samples the level at one block's nodes. Expects the witnesses. CPU twin: fields.cpp.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;

shared uint nearby[512];

uint witness_at(ivec3 node) { return nearby[(node.z + 2) * 64 + (node.y + 2) * 8 + node.x + 2]; }

#include "goo/walls.glsl"

void main() {
    int t = int(gl_LocalInvocationIndex);
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        FOR_UNROLLED (z, 8) {
            int node = node_near(block, ivec3(t & 7, t >> 3, z) - 2);
            nearby[z * 64 + t] = node < 0 ? kNoWitness : witnesses[node];
        }
        ivec4 key = keys[block];
        BodyParams body = bodies[key.w];
        barrier();
        int node = block * kBlockNodes + t;
        float time = run_start(body.substeps) * body.dt, duration = run_length(body.substeps) * body.dt;
        uvec4 found = sample_walls(frame_of(body, key), node_in_block(t), time, duration);
        walls[node] = found;
        FOR_UNROLLED (wall, 2) {
            if (found[wall] == 0u) continue;
            grips[2 * node + wall] =
                wall_condition_of(found, wall, body, first_cell(key) + node_in_block(t), time + 0.5 * duration);
            FOR_UNROLLED (axis, 3) pushes[3 * (2 * node + wall) + axis] = 0;
        }
        barrier();
    }
}
