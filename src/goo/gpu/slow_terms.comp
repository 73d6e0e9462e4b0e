#version 450
// One group turns one block's sums into velocities and cells, finds the slow terms on its nodes, and adds the block to
// its body's moments. CPU twin: grid_kernels.cpp.
// Its time goes in waiting, so the groups are small, and each stage writes over what the one before last left.
#define WRITES_SUMS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/character_buffers.glsl"
#include "goo/gpu/grid_layout.glsl"
#include "goo/gpu/sums.glsl"
#include "goo/slow_terms.glsl"

#include "goo/character/shaping.glsl"
const int kFieldGroupSize = 128;
layout(local_size_x = kFieldGroupSize) in;
layout(std430) restrict buffer Grid { ivec4 grid[]; };
layout(std430) restrict buffer Motions { NodeMotion motions[]; };
layout(std430) restrict readonly buffer Molds { float mold_values[]; };

float mold_value(int first, float index) { return mold_values[first + int(index)]; }
float ball_value(int first) { return mold_values[first]; }
float ball_value(int first, float index) { return mold_value(first, index); }

#include "goo/character/mold.glsl"
#include "goo/character/swells.glsl"

#include "goo/character/potential.glsl"

// Each stage is a box around the block, x fastest, that is smaller than the last.
shared float scratch[4 * 216 + 2 * kBlockNodes];
shared float blurred[512];

#define FOR_STAGE(i, count)                                                                           \
    [[unroll]] for (int part = 0, i = int(gl_LocalInvocationIndex); part * kFieldGroupSize < (count); \
                    ++part, i += kFieldGroupSize) if (i < (count))
#define NORMAL(axis, i) scratch[(axis)*216 + (i)]
#define ENERGY(i) scratch[3 * 216 + (i)]
#define DISTANCE(node) scratch[4 * 216 + (node)]
#define BALL(node) DISTANCE(kBlockNodes + (node))

float blur(float before, float middle, float after) { return 0.25 * (before + after) + 0.5 * middle; }
vec3 blurred_beside(int i, int side) { return vec3(blurred[i + side], blurred[i + 8 * side], blurred[i + 64 * side]); }
vec3 energy_beside(int i, int side) { return vec3(ENERGY(i + side), ENERGY(i + 6 * side), ENERGY(i + 36 * side)); }
vec3 normals_beside(int i, int side) {
    return vec3(NORMAL(0, i + side), NORMAL(1, i + 6 * side), NORMAL(2, i + 36 * side));
}
Adjacent blurred_around(ivec3 node) {
    int i = index_in_cube(node + 2, 8);
    return Adjacent(blurred_beside(i, -1), blurred_beside(i, 1));
}

// The fill of 10 x 10 columns, blurred along z, into scratch.
void blur_columns(int block) {
    FOR_STAGE(i, 100) {
        float fills[10];
        FOR_UNROLLED (z, 10) {
            int node = node_near(block, ivec3(i % 10, i / 10, z) - 3);
            ivec4 sums = ivec4(0, 0, 0, grid[grid_index(kSumsHalf, kNodePlane, max(node, 0))].w);
            fills[z] = node < 0 ? 0.0 : mass_of(sums) / kParticlesPerCell;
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
        ivec3 at = point_in_cube(i, 6) - 1;
        vec3 normal = level_set_normal(blurred_around(at));
        FOR_UNROLLED (axis, 3) NORMAL(axis, i) = normal[axis];
        if (!shapes_anything(shaping)) continue;
        MoldPotential potential = potential_at(key.w, shaping, first_cell(key) + at - bodies[key.w].anchor);
        ENERGY(i) = potential.energy;
        if (at >> 2 != ivec3(0)) continue;
        DISTANCE(index_in_block(at)) = potential.distance;
        BALL(index_in_block(at)) = potential.ball;
    }
}

// Returns the node's moments.
mat4 find_terms(ivec4 key, int node, vec4 flow, ShapingField shaping, int substeps) {
    BodyParams body = bodies[key.w];
    ivec3 at = node_in_block(node % kBlockNodes);
    int i = index_in_cube(at + 1, 6);
    float fill = flow.w / kParticlesPerCell;
    vec3 position = first_cell(key) + at - body.anchor;
    Adjacent near = blurred_around(at);
    vec3 acceleration =
        body.material.tension * tension_acceleration(fill, near, Adjacent(normals_beside(i, -1), normals_beside(i, 1)));
    if (shapes_anything(shaping)) {
        vec3 relative = flow.xyz - body.velocity;
        if (directions[key.w].mold.ball_count > 0) relative -= mold_velocity(key.w, shaping, BALL(node % kBlockNodes));
        acceleration += shaping_acceleration(shaping, near, Adjacent(energy_beside(i, -1), energy_beside(i, 1)),
                                             DISTANCE(node % kBlockNodes), position, relative, substeps);
    }
    motions[node].displacement = vec3(0.0);
    motions[node].acceleration = acceleration;
    motions[node].fill = fill;
    motions[node].tag = pack_direction(near.above - near.below);
    return moments_of(fill, lever_arm(position), acceleration / body.acceleration_unit);
}

CellTerms scattered_cell(int cell) {
    return cell_from_sums(CellTerms(vec4(grid[grid_index(kSumsHalf, kCellPlane, cell)]) / kFixedStrain,
                                    vec4(grid[grid_index(kSumsHalf, kCellPlane + 1, cell)]) / kFixedStrain));
}

CellTerms corrected_cell(int block, int index) {
    CellTerms cell = scattered_cell(index), corrected = cell;
    if (cell.second.w == 0.0) return cell;
    float solid = solid_of(motions[index].tag);
    FOR_UNROLLED (face, 6) {
        int near = node_near(block, node_in_block(index % kBlockNodes) + ivec3(mat3(face < 3 ? -1 : 1)[face % 3]));
        CellTerms beside = scattered_cell(max(near, 0));
        if (near < 0) continue;
        CellTerms change = strain_correction(cell, beside, face % 3, solid);
        corrected.first += change.first / cell.second.w;
        corrected.second += change.second / cell.second.w;
    }
    return corrected;
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_BLOCKS(block) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t % kBlockNodes;
        vec4 flow = vec4(0.0);
        if (t < kBlockNodes) {
            ivec4 sums = grid[grid_index(kSumsHalf, kNodePlane, node)];
            flow = vec4(speed_limited(scattered_velocity(sums) * (bodies[key.w].dt / scatter_dt_of(key.w))),
                        mass_of(sums));
            grid[grid_index(0, kNodePlane, node)] = floatBitsToInt(flow);
        } else {
            CellTerms cell = corrected_cell(block, node);
            grid[grid_index(0, kCellPlane, node)] = floatBitsToInt(cell.first);
            grid[grid_index(0, kCellPlane + 1, node)] = floatBitsToInt(cell.second);
        }
        if (!has_mass(block)) {
            if (t < kBlockNodes) motions[node] = NodeMotion(vec3(0.0), 0u, vec3(0.0), 0.0);
            continue;
        }
        SubstepRange substeps = substeps_of(key.w);
        ShapingField shaping = shaping_at(states[key.w].shaping, bodies[key.w].velocity, substeps.first);
        blur_columns(block);
        barrier();
        blur_layers();
        barrier();
        find_normals_and_potentials(key, shaping);
        barrier();
        mat4 moments = mat4(0.0);
        if (t < kBlockNodes) moments = find_terms(key, node, flow, shaping, substeps.count);
        add_block_to_sums(body_sums(key.w, kSlowSums), moments);
    }
}
