#version 450
// One group finds the slow terms on one block's nodes, from the masses of grid `run.substep`, and adds the block to its
// body's moments. CPU twins: fields.cpp and kernels.cpp.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kGroupSize) in;

// The block and three nodes around it, x fastest. Each stage is right where its stencil fits.
const int kY = 10, kZ = 100, kRing = 1 + kY + kZ, kHalo = 1000;
shared float raw[kHalo], blurred[kHalo], normal_x[kHalo], normal_y[kHalo], normal_z[kHalo];
shared float terms[kMoments][kBlockNodes + 1];

#define FOR_HALO(i, margin) for (int i = (margin) + int(gl_LocalInvocationIndex); i < kHalo - (margin); i += kGroupSize)
#define BLUR(from, stride, i) (0.25 * (from[i - (stride)] + from[i + (stride)]) + 0.5 * from[i])

vec3 blurred_around(int i, int side) { return vec3(blurred[i + side], blurred[i + side * kY], blurred[i + side * kZ]); }

void find_normals(int block) {
    FOR_UNROLLED (part, 4) {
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

void main() {
    int t = int(gl_LocalInvocationIndex);
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        ivec4 key = keys[block];
        int covered = substeps_covered(bodies[key.w].substeps);
        if (covered <= 0) continue;
        ivec3 anchor = bodies[key.w].anchor;
        vec3 drift = bodies[key.w].velocity;
        int node = block * kBlockNodes + (t & 63);
        float solid = solid_of(walls[node]);
        ivec4 sums = grids[grid_start(run.substep) + node];
        find_normals(block);
        if (t < kBlockNodes) {
            ivec3 at = node_in_block(t);
            int i = (at.z + 3) * kZ + (at.y + 3) * kY + at.x + 3;
            float curvature = -0.5 * (normal_x[i + 1] - normal_x[i - 1] + normal_y[i + kY] - normal_y[i - kY] +
                                      normal_z[i + kZ] - normal_z[i - kZ]);
            vec3 below = blurred_around(i, -1), above = blurred_around(i, 1);
            vec3 pull = tension_pull(raw[i], below, above, curvature);
            slopes[node] = pack_direction(above - below);
            slow_terms[node] = vec4(pull, raw[i] + solid);
            vec3 ahead = at + lead_of(vec3(sums.xyz) / float(max(uint(sums.w), 1u)) - drift, covered);
            mat4 own = moments_of(raw[i], lever_arm(first_cell(key), ahead, anchor), pull);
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
