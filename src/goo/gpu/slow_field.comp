#version 450
// One group finds the slow terms on one block's nodes, from the masses of grid `run.substep`, and adds the block to its
// body's moments. CPU twins: fields.cpp and kernels.cpp.
// Its time goes in waiting, so the groups are small, and each stage writes over what the one before last left.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/character_buffers.glsl"
const int kFieldGroupSize = 128;
layout(local_size_x = kFieldGroupSize) in;

// Each stage is a box around the block, x fastest, that is smaller than the last.
const int kRow = kBlockNodes + 1; // of a moment; the padding spreads the rows over the banks
shared float scratch[kMoments * kRow];
shared float blurred[512];
shared int neighbours[kPartnerLink];
shared int filled_block; // the last block in which any node had mass

#define FOR_STAGE(i, count)                                                                           \
    [[unroll]] for (int part = 0, i = int(gl_LocalInvocationIndex); part * kFieldGroupSize < (count); \
                    ++part, i += kFieldGroupSize) if (i < (count))
#define NORMAL(axis, i) scratch[(axis)*216 + (i)]
#define ENERGY(i) scratch[3 * 216 + (i)]
#define DISTANCE(node) scratch[4 * 216 + (node)]

float blur(float before, float middle, float after) { return 0.25 * (before + after) + 0.5 * middle; }
vec3 blurred_around(int i, int side) { return vec3(blurred[i + side], blurred[i + 8 * side], blurred[i + 64 * side]); }
vec3 energy_around(int i, int side) { return vec3(ENERGY(i + side), ENERGY(i + 6 * side), ENERGY(i + 36 * side)); }

// The fill of 10 x 10 columns, blurred along z, into scratch.
void blur_columns() {
    FOR_STAGE(i, 100) {
        float fills[10];
        FOR_UNROLLED (z, 10) {
            ivec3 at = ivec3(i % 10, i / 10, z) - 3;
            int block = neighbours[link_to(at >> 2)];
            int mass = grids[grid_start(run.substep) + max(block, 0) * kBlockNodes + index_in_block(at)].w;
            fills[z] = block < 0 ? 0.0 : float(uint(mass)) / (kFixedOne * kParticlesPerCell);
        }
        FOR_UNROLLED (z, 8) scratch[100 * z + i] = blur(fills[z], fills[z + 1], fills[z + 2]);
    }
}

void blur_layers() {
    FOR_STAGE(i, 128) {
        int first = (i >> 4) * 100 + (i & 8) * 5 + (i & 7);
        float rows[6];
        FOR_UNROLLED (y, 6)
            rows[y] = blur(scratch[first + 10 * y], scratch[first + 10 * y + 1], scratch[first + 10 * y + 2]);
        FOR_UNROLLED (y, 4) blurred[(i >> 3) * 32 + 8 * y + (i & 7)] = blur(rows[y], rows[y + 1], rows[y + 2]);
    }
}

// On the block and one node around it.
void find_normals_and_potentials(ivec4 key, ShapingField shaping) {
    FOR_STAGE(i, 216) {
        ivec3 at = ivec3(i % 6, i / 6 % 6, i / 36) - 1;
        int j = (at.z + 2) * 64 + (at.y + 2) * 8 + at.x + 2;
        vec3 slope = blurred_around(j, 1) - blurred_around(j, -1);
        slope /= length(slope) + 2e-6;
        FOR_UNROLLED (axis, 3) NORMAL(axis, i) = slope[axis];
        if (!shapes_anything(shaping)) continue;
        vec2 potential = potential_at(key.w, shaping, first_cell(key) + at - bodies[key.w].anchor);
        ENERGY(i) = potential.x;
        if (at >> 2 == ivec3(0)) DISTANCE(index_in_block(at)) = potential.y;
    }
}

// The slow terms of a node, and its moments.
mat4 find_terms(ivec4 key, int node, ivec4 sums, float solid, ShapingField shaping, int covered) {
    BodyParams body = bodies[key.w];
    ivec3 at = node_in_block(node % kBlockNodes);
    int i = (at.z + 1) * 36 + (at.y + 1) * 6 + at.x + 1, j = (at.z + 2) * 64 + (at.y + 2) * 8 + at.x + 2;
    float curvature = -0.5 * (NORMAL(0, i + 1) - NORMAL(0, i - 1) + NORMAL(1, i + 6) - NORMAL(1, i - 6) +
                              NORMAL(2, i + 36) - NORMAL(2, i - 36));
    float filled = mass_of(sums) / kParticlesPerCell;
    vec3 below = blurred_around(j, -1), above = blurred_around(j, 1);
    vec3 flow = free_velocity(sums, body.gravity).xyz - body.velocity;
    vec3 pull = body.material.tension * tension_acceleration(filled, below, above, curvature);
    if (shapes_anything(shaping)) {
        NodeNeighbourhood near =
            NodeNeighbourhood(below, above, energy_around(i, -1), energy_around(i, 1), DISTANCE(node % kBlockNodes));
        pull += shaping_acceleration(shaping, near, first_cell(key) + at - body.anchor, flow, covered);
    }
    pull /= body.acceleration_unit;
    slopes[node] = pack_direction(above - below);
    slow_terms[node] = vec4(pull, filled + solid);
    return moments_of(filled, lever_arm(first_cell(key), at + lead_of(flow, covered), body.anchor), pull);
}

void add_moment(int first_word, float value) {
    ivec3 words = words_of_moment(value);
    FOR_UNROLLED (word, kWordsPerMoment) {
        if (words[word] != 0) atomicAdd(moments[first_word + word], words[word]);
    }
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    if (t == 0) filled_block = -1;
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t % kBlockNodes, neighbour = links[block * kLinks + min(t, kPartnerLink)];
        ivec4 sums = grids[grid_start(run.substep) + node];
        float solid = solid_of(walls[node]);
        int substeps = bodies[key.w].substeps, covered = substeps_covered(substeps);
        if (covered <= 0) continue;
        barrier();
        if (t < kPartnerLink) neighbours[t] = neighbour;
        if (t < kBlockNodes && sums.w != 0) atomicMax(filled_block, block);
        barrier();
        if (filled_block != block) {
            if (t < kBlockNodes) {
                slopes[node] = 0u;
                slow_terms[node] = vec4(0.0);
            }
            continue;
        }

        ShapingField shaping =
            shaping_at(states[key.w].shaping, bodies[key.w].velocity, run_start(substeps) + run.substep);
        blur_columns();
        barrier();
        blur_layers();
        barrier();
        find_normals_and_potentials(key, shaping);
        barrier();
        mat4 own = mat4(0.0);
        if (t < kBlockNodes) own = find_terms(key, node, sums, solid, shaping, covered);
        barrier();
        if (t < kBlockNodes)
            FOR_UNROLLED (m, kMoments) scratch[m * kRow + t] = own[m / 4][m % 4];
        barrier();
        if (t < kMoments) {
            vec4 sum = vec4(0.0);
            FOR_UNROLLED (i, kBlockNodes) sum[i % 4] += scratch[t * kRow + i];
            add_moment(moments_start(run.substep / run.refresh_interval, key.w) + t * kWordsPerMoment,
                       dot(sum, vec4(1.0)));
        }
    }
}
