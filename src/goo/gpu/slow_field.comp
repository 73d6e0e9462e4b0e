#version 450
// One group finds the slow terms on one block's nodes, from the masses of grid `run.substep`, and adds the block to its
// body's moments. CPU twins: fields.cpp and kernels.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/character_buffers.glsl"
layout(local_size_x = kGroupSize) in;

// The block and three nodes around it, x fastest. Each stage is right where its stencil fits.
const int kY = 10, kZ = 100, kRing = 1 + kY + kZ, kHalo = 1000;
shared float raw[kHalo], blurred[kHalo], normal_x[kHalo], normal_y[kHalo], normal_z[kHalo];
shared float terms[kMoments][kBlockNodes + 1];
shared vec2 potentials[216]; // the block and one node around it
shared int filled_block;     // the last block in which any node had mass

#define FOR_HALO(i, margin) for (int i = (margin) + int(gl_LocalInvocationIndex); i < kHalo - (margin); i += kGroupSize)
#define BLUR(from, stride, i) (0.25 * (from[i - (stride)] + from[i + (stride)]) + 0.5 * from[i])

vec3 blurred_around(int i, int side) { return vec3(blurred[i + side], blurred[i + side * kY], blurred[i + side * kZ]); }

void find_normals(int block) {
    FOR_UNROLLED (part, (kHalo + kGroupSize - 1) / kGroupSize) {
        int i = min(part * kGroupSize + int(gl_LocalInvocationIndex), kHalo - 1);
        int node = node_near(block, ivec3(i % kY, i / kY % kY, i / kZ) - 3);
        raw[i] = node < 0 ? 0.0 : mass_of(grids[grid_start(run.substep) + node]) / kParticlesPerCell;
    }
    barrier();
    FOR_HALO (i, 1) normal_x[i] = BLUR(raw, 1, i);
    barrier();
    FOR_HALO (i, 1 + kY) normal_y[i] = BLUR(normal_x, kY, i);
    barrier();
    FOR_HALO (i, kRing) blurred[i] = BLUR(normal_y, kZ, i);
    barrier();
    FOR_HALO (i, 2 * kRing) {
        vec3 slope = blurred_around(i, 1) - blurred_around(i, -1);
        slope /= length(slope) + 2e-6;
        normal_x[i] = slope.x, normal_y[i] = slope.y, normal_z[i] = slope.z;
    }
    barrier();
}

void add_moment(int first_word, float value) {
    FOR_UNROLLED (word, kWordsPerMoment) {
        float whole = word == kWordsPerMoment - 1 ? roundEven(value / kMomentWordValues[word])
                                                  : trunc(value / kMomentWordValues[word]);
        value -= whole * kMomentWordValues[word];
        if (whole != 0.0) atomicAdd(moments[first_word + word], int(whole));
    }
}

void find_potentials(ivec4 key, Shaping shaping) {
    for (int i = int(gl_LocalInvocationIndex); i < potentials.length() && shapes_anything(shaping); i += kGroupSize) {
        ivec3 cell = first_cell(key) + ivec3(i % 6, i / 6 % 6, i / 36) - 1;
        potentials[i] = potential_at(key.w, shaping, cell - bodies[key.w].anchor);
    }
}

vec3 energy_around(int i, int side) {
    return vec3(potentials[i + side].x, potentials[i + 6 * side].x, potentials[i + 36 * side].x);
}

// The slow terms of the node at `at` in the block, and its moments. Expects find_potentials() and find_normals().
mat4 find_terms(ivec4 key, ivec3 at, int node, ivec4 sums, Shaping shaping, int covered) {
    BodyParams body = bodies[key.w];
    int i = (at.z + 3) * kZ + (at.y + 3) * kY + at.x + 3;
    float curvature = -0.5 * (normal_x[i + 1] - normal_x[i - 1] + normal_y[i + kY] - normal_y[i - kY] +
                              normal_z[i + kZ] - normal_z[i - kZ]);
    vec3 below = blurred_around(i, -1), above = blurred_around(i, 1);
    vec3 flow = free_velocity(sums, body.gravity).xyz - body.velocity;
    vec3 pull = body.material.tension * tension_pull(raw[i], below, above, curvature);
    if (shapes_anything(shaping)) {
        int j = (at.z + 1) * 36 + (at.y + 1) * 6 + at.x + 1;
        Surroundings near = Surroundings(below, above, energy_around(j, -1), energy_around(j, 1), potentials[j].y);
        pull += shaping_pull(shaping, near, first_cell(key) + at - body.anchor, flow, covered);
    }
    pull /= body.pull_unit;
    slopes[node] = pack_direction(above - below);
    slow_terms[node] = vec4(pull, raw[i] + solid_of(walls[node]));
    return moments_of(raw[i], lever_arm(first_cell(key), at + lead_of(flow, covered), body.anchor), pull);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    if (t == 0) filled_block = -1;
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        ivec4 key = keys[block];
        int covered = substeps_covered(bodies[key.w].substeps);
        if (covered <= 0) continue;
        int node = block * kBlockNodes + (t & 63);
        ivec4 sums = grids[grid_start(run.substep) + node];
        barrier();
        if (t < kBlockNodes && sums.w != 0) atomicMax(filled_block, block);
        barrier();
        if (filled_block != block) {
            if (t < kBlockNodes) slopes[node] = 0u, slow_terms[node] = vec4(0.0);
            continue;
        }
        float elapsed = run_start(bodies[key.w].substeps) + run.substep;
        Shaping shaping = shaping_at(states[key.w].shaping, bodies[key.w].velocity, elapsed);
        find_potentials(key, shaping);
        find_normals(block);
        if (t < kBlockNodes) {
            mat4 own = find_terms(key, node_in_block(t), node, sums, shaping, covered);
            FOR_UNROLLED (m, kMoments) terms[m][t] = own[m / 4][m % 4];
        }
        barrier();
        if (t < kMoments) {
            vec4 sum = vec4(0.0);
            FOR_UNROLLED (i, kBlockNodes) sum[i % 4] += terms[t][i];
            add_moment(moments_start(run.substep / run.refresh_interval, key.w) + t * kWordsPerMoment,
                       dot(sum, vec4(1.0)));
        }
    }
}
