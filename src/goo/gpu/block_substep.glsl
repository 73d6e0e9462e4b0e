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
#if IS_FIRST_SUBSTEP
layout(std430) restrict writeonly buffer Halos { int halos[]; };
#else
layout(std430) restrict readonly buffer Halos { int halos[]; };
#endif

#include "goo/gpu/kicks.glsl"

// A block's halo is the 6^3 nodes within one of its own. Each entry is a node's index, shifted over these flags, so
// that a substep touches no memory of empty nodes and cells.
const int kHasMass = 1, kHasCell = 2, kHasFirstWall = 4, kHasSecondWall = 8, kFlagBits = 4;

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

#if IS_FIRST_SUBSTEP
shared int entries[kBinNodes];

void list_halo(int block) {
    for (int i = int(gl_LocalInvocationIndex); i < kBinNodes; i += kSubstepGroupSize) {
        int node = node_near(block, point_in_cube(i, kBinNodeSide) - 1), entry = 0;
        if (node >= 0) {
            entry = node << kFlagBits;
            if (grid[grid_index(0, kNodePlane, node)].w > 0.0) entry |= kHasMass;
            if (grid[grid_index(0, kCellPlane + 1, node)].w >= kMinCellVolume) entry |= kHasCell;
        }
        if (node >> 6 == block && walls[node].samples.x != 0u)
            FOR_UNROLLED (wall, 2) entry |= walls[node].pushes[wall].w != 0.0 ? kHasFirstWall << wall : 0;
        halos[block * kBinNodes + i] = entries[i] = entry;
    }
    barrier();
}

int halo_entry(int block, int i) { return entries[i]; }
#else
int halo_entry(int block, int i) { return halos[block * kBinNodes + i]; }
#endif

// `first` is the index in the halo of the cell's lowest node.
void update_cell(int block, int entry, int first, CellTerms cell, Material material) {
    Symmetric s = Symmetric(0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
    if ((entry & kHasCell) != 0) {
        Matrix differences =
            Matrix(velocity_differences(0, first), velocity_differences(1, first), velocity_differences(2, first));
        CellResponse response = strained(cell, differences, IS_FIRST_SUBSTEP != 0, material);
        s = response.stress;
        if (entry >> (kFlagBits + 6) == block) {
            grid[grid_index(pass.substep + 1, kCellPlane, entry >> kFlagBits)] = response.cell.first;
            grid[grid_index(pass.substep + 1, kCellPlane + 1, entry >> kFlagBits)] = response.cell.second;
        }
    }
    float components[6] = float[6](s.xx, s.yy, s.zz, s.xy, s.xz, s.yz);
    FOR_UNROLLED (i, 6) stresses[i * kBinCells + gl_LocalInvocationIndex] = components[i];
}

// A substep's motion is added to the displacement only in the next substep, after contact has changed the velocity.
void update_node(ivec4 key, int entry, NodeMotion motion, float packing_rate) {
    ivec3 at = node_in_block(int(gl_LocalInvocationIndex));
    int node = entry >> kFlagBits, i = index_in_cube(at + 1, kBinNodeSide), first = index_in_cube(at, kBinCellSide);
    vec3 velocity = vec3(velocities[i], velocities[kBinNodes + i], velocities[2 * kBinNodes + i]);
#if IS_FIRST_SUBSTEP
    RigidField added = external_acceleration(load_sums(body_sums(key.w, kSlowSums)), bodies[key.w]);
    motion.acceleration += added.linear + cross(added.angular, lever_arm(first_cell(key) + at - bodies[key.w].anchor));
    motions[node].acceleration = motion.acceleration;
#else
    motions[node].displacement = motion.displacement += velocity;
#endif
    vec3 force = force_of(stress_differences(0, first), stress_differences(1, first), stress_differences(2, first),
                          stress_differences(3, first), stress_differences(4, first), stress_differences(5, first));
    velocity += motion.acceleration + force / (motion.fill * kParticlesPerCell);
    FOR_UNROLLED (wall, 2) {
        if ((entry & (kHasFirstWall << wall)) == 0) continue;
        vec4 pushes = walls[node].pushes[wall];
        Constraint c =
            wall_constraint(walls[node].samples, wall, walls[node].surfaces[wall], motion.fill, packing_rate);
        vec3 change = constraint_change(c, velocity, remaining_gap(c, motion.displacement, pass.substep));
        walls[node].pushes[wall] = pushes + vec4(change, 0.0);
        velocity += change;
    }
    grid[grid_index(pass.substep + 1, kNodePlane, node)] =
        vec4(speed_limited(velocity), motion.fill * kParticlesPerCell);
    if (pass.has_contacts != 0)
        FOR_UNROLLED (axis, 3) kicks[kick_index(pass.substep, node) + axis] = 0;
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    uint cell = min(gl_LocalInvocationIndex, 124u);
    int first_of_cell = int(cell + cell / 5u + cell / 25u * 6u);
    // The first loads do not wait for the count of the blocks.
    for (int block = int(gl_WorkGroupID.x); block < pass.block_capacity; block += int(gl_NumWorkGroups.x)) {
        int count = block_count(), substeps = substeps_in(block);
        ivec4 key = keys[block];
#if IS_FIRST_SUBSTEP
        if (block < count && substeps > 0) list_halo(block);
#endif
        int cell_entry = halo_entry(block, first_of_cell);
        int own_entry = halo_entry(block, index_in_cube(node_in_block(t % kBlockNodes) + 1, kBinNodeSide));
        ivec2 node_entries = ivec2(halo_entry(block, t), halo_entry(block, min(t + kSubstepGroupSize, kBinNodes - 1)));
        if (block >= count) break;
        if (pass.substep >= substeps) continue;

        // All loads come first, so that they wait together.
        bool has_node = t < kBlockNodes && (own_entry & kHasMass) != 0;
        NodeMotion motion;
        if (has_node) motion = motions[own_entry >> kFlagBits];
        CellTerms terms;
        if ((cell_entry & kHasCell) != 0) {
            terms = CellTerms(grid[grid_index(pass.substep, kCellPlane, cell_entry >> kFlagBits)],
                              grid[grid_index(pass.substep, kCellPlane + 1, cell_entry >> kFlagBits)]);
        }
        vec3 loaded[2] = vec3[2](vec3(0.0), vec3(0.0));
        FOR_UNROLLED (part, 2) {
            int node = node_entries[part] >> kFlagBits;
            if ((node_entries[part] & kHasMass) != 0)
                loaded[part] = with_kick(grid[grid_index(pass.substep, kNodePlane, node)].xyz, pass.substep - 1, node);
        }
        Material material = bodies[key.w].material;
        FOR_UNROLLED (part, 2) {
            int i = t + part * kSubstepGroupSize;
            if (i < kBinNodes)
                FOR_UNROLLED (axis, 3) velocities[axis * kBinNodes + i] = loaded[part][axis];
        }
        barrier();
        if (t < kBinCells) update_cell(block, cell_entry, first_of_cell, terms, material);
        barrier();
        if (has_node) update_node(key, own_entry, motion, material.packing_rate);
        if (block + int(gl_NumWorkGroups.x) >= count) break;
        barrier();
    }
}
