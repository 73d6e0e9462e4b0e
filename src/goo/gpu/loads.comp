#version 450
// After a run, one group adds what one block's nodes did to each collider that its body watches. CPU twin: island.cpp.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict readonly buffer Watches { int watches[]; }; // colliders
layout(std430) restrict buffer Loads { int loads[]; };              // the moments of load_of(), for each

const int kRow = kBlockNodes + 1; // the padding spreads the rows over the banks
shared float shares[kMoments * kRow];
shared int held_by; // the last (block, watch) that held any node, as a count of those tried

void main() {
    int t = int(gl_LocalInvocationIndex), tried = 0;
    if (t == 0) held_by = 0;
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t, substeps = bodies[key.w].substeps;
        uvec4 found = walls[node];
        float fill = mass_of(grids[grid_start(run_length(substeps) - 1) + node]) / kParticlesPerCell *
                     run_length(substeps) / substeps;
        vec3 arm = lever_arm(first_cell(key), node_in_block(t), bodies[key.w].anchor);
        for (int watch = bodies[key.w].first_watch; watch < bodies[key.w].end_watch; ++watch) {
            mat4 own = mat4(0.0);
            ++tried;
            barrier();
            FOR_UNROLLED (wall, 2) {
                if (found[wall] == 0u || collider_of(found, wall) != watches[watch]) continue;
                int first = 3 * (2 * node + wall);
                vec3 push = vec3(pushes[first], pushes[first + 1], pushes[first + 2]) / kFixedPush;
                own += load_of(push, fill, arm, unpack_direction(found[wall]));
                atomicMax(held_by, tried);
            }
            FOR_UNROLLED (m, kMoments) shares[m * kRow + t] = own[m / 4][m % 4];
            barrier();
            if (held_by != tried || t >= kMoments) continue;
            vec4 sum = vec4(0.0);
            FOR_UNROLLED (i, kBlockNodes) sum[i % 4] += shares[t * kRow + i];
            ivec3 words = words_of_moment(dot(sum, vec4(1.0)));
            FOR_UNROLLED (word, kWordsPerMoment) {
                if (words[word] != 0) atomicAdd(loads[(watch * kMoments + t) * kWordsPerMoment + word], words[word]);
            }
        }
    }
}
