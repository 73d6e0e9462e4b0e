#version 450
// One group takes one block through a substep. It works out the 5^3 cells around the block's nodes itself, so that a
// substep is one dispatch. CPU twin: grid_kernels.cpp.
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/grid_layout.glsl"
#include "goo/gpu/sums.glsl"
const int kSubstepGroupSize = 128;
layout(local_size_x = kSubstepGroupSize) in;
layout(std430) restrict buffer Grid { vec4 grid[]; };
layout(std430) restrict buffer Motions { NodeMotion motions[]; };
layout(std430) restrict buffer Walls { NodeWalls walls[]; };
layout(std430) restrict buffer Kicks { int kicks[]; };

#include "goo/gpu/kicks.glsl"

shared float velocities[3 * kBinNodes];
shared float stresses[6 * kBinCells];

#define DIFFERENCES(array, first, side)                                                                           \
    differences_of(Corners(float[8](array[first], array[first + 1], array[first + side], array[first + side + 1], \
                                    array[first + side * side], array[first + side * side + 1],                   \
                                    array[first + side * side + side], array[first + side * side + side + 1])))

vec3 velocity_differences(int axis, int first) {
    return DIFFERENCES(velocities, axis * kBinNodes + first, kBinNodeSide);
}
vec3 stress_differences(int entry, int first) { return DIFFERENCES(stresses, entry * kBinCells + first, kBinCellSide); }

void update_cell(int block, int index, CellTerms cell, Material material) {
    int t = int(gl_LocalInvocationIndex), first = index_in_cube(point_in_cube(t, kBinCellSide), kBinNodeSide);
    Symmetric s = Symmetric(0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    if (cell.second.w >= kMinCellVolume) {
        Matrix differences =
            Matrix(velocity_differences(0, first), velocity_differences(1, first), velocity_differences(2, first));
        CellResponse response = strained(cell, differences, pass.substep == 0, material);
        cell = response.cell;
        s = response.stress;
    }
    float entries[6] = float[6](s.xx, s.yy, s.zz, s.xy, s.xz, s.yz);
    FOR_UNROLLED (entry, 6) stresses[entry * kBinCells + t] = entries[entry];
    if (index >> 6 != block) return;
    grid[grid_index(pass.substep + 1, kCellPlane, index)] = cell.first;
    grid[grid_index(pass.substep + 1, kCellPlane + 1, index)] = cell.second;
}

// A substep's motion is added to the displacement only in the next substep, after contact has changed the velocity.
vec3 updated_velocity(ivec4 key, int node, NodeMotion motion, NodeWalls node_walls) {
    ivec3 at = node_in_block(node % kBlockNodes);
    int i = index_in_cube(at + 1, kBinNodeSide), first = index_in_cube(at, kBinCellSide);
    vec3 velocity = vec3(velocities[i], velocities[kBinNodes + i], velocities[2 * kBinNodes + i]);
    if (pass.substep == 0) {
        RigidField added = external_acceleration(load_sums(body_sums(key.w, kSlowSums)), bodies[key.w]);
        motion.acceleration +=
            added.linear + cross(added.angular, lever_arm(first_cell(key) + at - bodies[key.w].anchor));
        motions[node].acceleration = motion.acceleration;
    } else {
        motions[node].displacement = motion.displacement += velocity;
    }
    vec3 force = force_of(stress_differences(0, first), stress_differences(1, first), stress_differences(2, first),
                          stress_differences(3, first), stress_differences(4, first), stress_differences(5, first));
    velocity += motion.acceleration + force / (motion.fill * kParticlesPerCell);
    FOR_UNROLLED (wall, 2) {
        if (node_walls.samples.x == 0u || node_walls.pushes[wall].w == 0.0) continue;
        Constraint c = wall_constraint(node_walls.samples, wall, node_walls.surfaces[wall], motion.fill,
                                       bodies[key.w].material.packing_rate);
        vec3 change = constraint_change(c, velocity, remaining_gap(c, motion.displacement, pass.substep));
        walls[node].pushes[wall] = node_walls.pushes[wall] + vec4(change, 0.0);
        velocity += change;
    }
    return speed_limited(velocity);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_BLOCKS(block) {
        // All loads come first, so that they wait together.
        ivec4 key = keys[block];
        int own = block * kBlockNodes + t % kBlockNodes;
        int cell_index = node_near(block, point_in_cube(min(t, kBinCells - 1), kBinCellSide) - 1);
        int nodes[2];
        FOR_UNROLLED (part, 2)
            nodes[part] =
                node_near(block, point_in_cube(min(t + part * kSubstepGroupSize, kBinNodes - 1), kBinNodeSide) - 1);
        NodeMotion motion = motions[own];
        NodeWalls node_walls;
        node_walls.samples = walls[own].samples;
        if (!has_mass(block)) continue;
        CellTerms cell = CellTerms(grid[grid_index(pass.substep, kCellPlane, max(cell_index, 0))],
                                   grid[grid_index(pass.substep, kCellPlane + 1, max(cell_index, 0))]);
        vec4 flows[2];
        FOR_UNROLLED (part, 2) flows[part] = grid[grid_index(pass.substep, kNodePlane, max(nodes[part], 0))];
        if (t < kBlockNodes && node_walls.samples.x != 0u) node_walls = walls[own];
        Material material = bodies[key.w].material;
        if (pass.substep >= substeps_of(key.w).count) continue;

        FOR_UNROLLED (part, 2) {
            int i = t + part * kSubstepGroupSize;
            vec3 velocity = nodes[part] >= 0 && flows[part].w > 0.0
                                ? with_kick(flows[part].xyz, pass.substep - 1, nodes[part])
                                : vec3(0.0);
            if (i < kBinNodes)
                FOR_UNROLLED (axis, 3) velocities[axis * kBinNodes + i] = velocity[axis];
        }
        barrier();
        if (cell_index < 0) cell.second.w = 0.0;
        if (t < kBinCells) update_cell(block, cell_index, cell, material);
        barrier();
        if (t < kBlockNodes) {
            vec3 velocity = motion.fill > 0.0 ? updated_velocity(key, own, motion, node_walls) : vec3(0.0);
            grid[grid_index(pass.substep + 1, kNodePlane, own)] = vec4(velocity, motion.fill * kParticlesPerCell);
        } else if (pass.has_contacts != 0) {
            FOR_UNROLLED (axis, 3) kicks[kick_index(pass.substep, own) + axis] = 0;
        }
        barrier();
    }
}
