// The slow terms and the substeps, a block at a time. GPU twins: slow_terms.comp, substep.comp and
// finish_substeps.comp. A vector holds one, two or four rows of four nodes. Vectors with no goo are skipped.
#include "goo/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goo/cpu/grid_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "goo/cpu/formulae-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::cpu::HWY_NAMESPACE {
namespace {

constexpr int kLayerNodes = 16;

struct SimdMoldQuery {
    const CharacterInput* directions;
    const float* mold_values;
    const float* ball_values;

    SHARED float ball_value(int first) const { return ball_values[first]; }
    SHARED Real ball_value(int first, Real index) const { return load_indexed(ball_values + first, index); }
    SHARED Real mold_value(int first, Real index) const { return load_indexed(mold_values + first, index); }

#include "goo/character/mold.glsl"
#include "goo/character/potential.glsl"
};

SHARED bool has_any(uint64_t nodes, int first, int count = kLanes) {
    return (nodes >> first & ((uint64_t(1) << count) - 1)) != 0;
}

SHARED Real3 node_positions(ivec3 origin, int first) {
    const auto index = hn::Iota(Ints(), first), three = hn::Set(Ints(), 3);
    return Real3(hn::ConvertTo(Floats(), hn::And(index, three)),
                 hn::ConvertTo(Floats(), hn::And(hn::ShiftRight<2>(index), three)),
                 hn::ConvertTo(Floats(), hn::ShiftRight<4>(index))) +
           vec3(origin);
}

/// Takes the first `kCount` lanes from `low`, and the rest from `high`.
template <int kCount>
SHARED Real spliced(const float* low, const float* high) {
    if constexpr (kCount == 0)
        return load(high);
    else if constexpr (kCount == kLanes)
        return load(low);
    else if constexpr (2 * kCount == kLanes)
        return hn::ConcatUpperLower(Floats(), load(high).v, load(low).v);
    else
        return hn::IfThenElse(hn::FirstN(Floats(), kCount), load(low).v, load(high).v);
}

/// The vector at `part` of a layer, from one row away toward `side`. `beyond` is that layer in the next block that way.
SHARED Real shifted_y(const float* layer, const float* beyond, int part, int side) {
    if (side > 0 && part + kLanes == kLayerNodes) return spliced<kLanes - 4>(layer + part + 4, beyond + part - 12);
    if (side < 0 && part == 0) return spliced<4>(beyond + 12, layer - 4);
    return load(layer + part + 4 * side);
}

/// `beyond` holds the same rows in the next block toward `side`.
SHARED Real shifted_x(Real own, Real beyond, int side) {
    return side > 0 ? hn::CombineShiftRightBytes<4>(Floats(), beyond.v, own.v)
                    : hn::CombineShiftRightBytes<12>(Floats(), own.v, beyond.v);
}

/// The first field's layer `z`, which may lie one outside the block, in the column of blocks at (x, y) from this one.
SHARED const float* layer_at(const Block& block, int x, int y, int z) {
    return block.neighbours[link_to({x, y, z >> 2})]->field(0) + kLayerNodes * (z & 3);
}

/// Finds the corners of the cubes that reach from one layer of a block by one node toward `kSide` on every axis.
template <int kSide>
struct Cubes {
    const float* layers[8];

    SHARED Cubes(const Block& block, int z) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i)
            layers[i] = layer_at(block, kSide * (i & 1), kSide * (i >> 1 & 1), z + kSide * (i >> 2));
    }

    SHARED Real3 differences(int field, int part) const {
        constexpr int kFlip = kSide > 0 ? 0 : 7;
        const int offset = field * kBlockNodes;
        Corners corners;
#pragma GCC unroll 4
        for (int i = 0; i < 8; i += 2) {
            const float* const* own = layers + (i & 4);
            const int side = (i & 2) != 0 ? kSide : 0;
            const Real rows = shifted_y(own[0] + offset, own[2] + offset, part, side);
            corners.at[i ^ kFlip] = rows;
            corners.at[(i + 1) ^ kFlip] =
                shifted_x(rows, shifted_y(own[1] + offset, own[3] + offset, part, side), kSide);
        }
        return differences_of(corners);
    }
};

/// The values one node away toward `side`: along x in the field `first`, and along y and z in those `stride` after it.
SHARED Real3 beside(const Block& block, int first, int stride, int z, int part, int side) {
    const int x_field = first * kBlockNodes, y_field = (first + stride) * kBlockNodes;
    return {shifted_x(load(layer_at(block, 0, 0, z) + x_field + part),
                      load(layer_at(block, side, 0, z) + x_field + part), side),
            shifted_y(layer_at(block, 0, 0, z) + y_field, layer_at(block, 0, side, z) + y_field, part, side),
            load(layer_at(block, 0, 0, z + side) + (first + 2 * stride) * kBlockNodes + part)};
}

SHARED Adjacent adjacent(const Block& block, int first, int stride, int i) {
    return {beside(block, first, stride, i / kLayerNodes, i % kLayerNodes, -1),
            beside(block, first, stride, i / kLayerNodes, i % kLayerNodes, 1)};
}

/// The mass in one layer, summed with the weights [1 2 1] along x and y.
SHARED Real blurred_layer(const Block& block, int z, int part) {
    static_assert(kMass == 0);
    Real columns[3];
#pragma GCC unroll 3
    for (int x = -1; x <= 1; ++x) {
        const float* layer = layer_at(block, x, 0, z);
        columns[x + 1] = shifted_y(layer, layer_at(block, x, -1, z), part, -1) +
                         shifted_y(layer, layer_at(block, x, 1, z), part, 1) + 2.0f * load(layer + part);
    }
    return shifted_x(columns[1], columns[0], -1) + shifted_x(columns[1], columns[2], 1) + 2.0f * columns[1];
}

SHARED void find_strain_changes(Block& block) {
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        if (!has_any(block.filled_cells, i)) continue;
        const CellTerms cell = load_cell(block, i);
        CellTerms sum = {Real4(0.0f), Real4(0.0f)};
#pragma GCC unroll 2
        for (int side = -1; side <= 1; side += 2) {
            Real3 near[8];
#pragma GCC unroll 8
            for (int term = 0; term < 8; ++term)
                near[term] = beside(block, kCell + term, 0, i / kLayerNodes, i % kLayerNodes, side);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                const CellTerms other = {{near[0][axis], near[1][axis], near[2][axis], near[3][axis]},
                                         {near[4][axis], near[5][axis], near[6][axis], near[7][axis]}};
                const CellTerms change = strain_correction(cell, other, axis, load(block.field(kSolid) + i));
                sum = {sum.first + change.first, sum.second + change.second};
            }
        }
        const Real per_volume = inverse_mass_of(cell.second.w);
        store3(Real3(sum.first) * per_volume, block.field(kStrainChange) + i);
        store3(Real3(sum.first.w, sum.second.x, sum.second.y) * per_volume, block.field(kStrainChange + 3) + i);
    }
}

SHARED void correct_cells(Block& block) {
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        if (!has_any(block.filled_cells, i)) continue;
#pragma GCC unroll 6
        for (int term = 0; term < 6; ++term)
            store(load(block.field(kCell + term) + i) + load(block.field(kStrainChange + term) + i),
                  block.field(kCell + term) + i);
    }
}

void blur(Block& block, const BodyTransfer& transfer, ivec3 origin) {
    find_strain_changes(block);
#pragma GCC unroll 4
    for (int part = 0; part < kLayerNodes; part += kLanes) {
        Real below = blurred_layer(block, -1, part), middle = blurred_layer(block, 0, part);
        for (int z = 0; z < 4; ++z) {
            const Real above = blurred_layer(block, z + 1, part);
            store((below + above + 2.0f * middle) * (1 / (64 * kParticlesPerCell)),
                  block.field(kBlurredFill) + kLayerNodes * z + part);
            below = middle;
            middle = above;
        }
    }
    if (!shapes_anything(transfer.shaping)) return;
    SimdMoldQuery mold = {transfer.direction, transfer.mold_values, transfer.ball_values};
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        SimdMoldQuery::MoldPotential potential = {0.0f, 0.0f, 0.0f};
        if (positive_lanes(load(block.field(kBlurredFill) + i)) != 0)
            potential = mold.potential_at(0, transfer.shaping, node_positions(origin, i));
        store(potential.energy, block.field(kMoldEnergy) + i);
        store(potential.distance, block.field(kMoldDistance) + i);
        if (transfer.direction->mold.ball_count > 0) store(potential.ball, block.field(kMoldBall) + i);
    }
}

void find_normals(Block& block) {
    correct_cells(block);
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        const bool is_near_goo = positive_lanes(load(block.field(kBlurredFill) + i)) != 0;
        store3(is_near_goo ? level_set_normal(adjacent(block, kBlurredFill, 0, i)) : Real3(0.0f),
               block.field(kNormal) + i);
    }
}

mat4 find_slow_terms(Block& block, const BodyTransfer& transfer, ivec3 origin) {
    const BodyParams& body = *transfer.body;
    Real4x4 moments = empty_motion_sums().moments;
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        store3(Real3(0.0f), block.field(kDisplacement) + i);
        if (!has_any(block.filled_nodes, i)) continue;
        const Real fill = load(block.field(kMass) + i) * (1 / kParticlesPerCell);
        const Real3 velocity = speed_limited(load3(block.field(kVelocity) + i) * transfer.velocity_scale);
        const Real3 position = node_positions(origin, i);
        const Adjacent blurred = adjacent(block, kBlurredFill, 0, i);
        Real3 acceleration =
            body.material.tension * tension_acceleration(fill, blurred, adjacent(block, kNormal, 1, i));
        if (shapes_anything(transfer.shaping)) {
            Real3 flow = velocity - body.velocity;
            if (transfer.direction->mold.ball_count > 0) {
                SimdMoldQuery mold = {transfer.direction, transfer.mold_values, transfer.ball_values};
                flow = flow - mold.mold_velocity(0, transfer.shaping, load(block.field(kMoldBall) + i));
            }
            acceleration +=
                shaping_acceleration(transfer.shaping, blurred, adjacent(block, kMoldEnergy, 0, i),
                                     load(block.field(kMoldDistance) + i), position, flow, transfer.substeps);
        }
        store3(velocity, block.field(kVelocity) + i);
        store3(acceleration, block.field(kAcceleration) + i);
        moments = moments + moments_of(fill, lever_arm(position), acceleration * (1 / body.acceleration_unit));
    }
    return sum_lanes(moments);
}

template <bool kIsFirst>
SHARED void strain_cells(Block& block, const Material& shared_material) {
    const Material material = shared_material;
    for (int z = 0; z < 4; ++z) {
        if (!has_any(block.filled_cells, kLayerNodes * z, kLayerNodes)) continue;
        const Cubes<1> cubes(block, z);
#pragma GCC unroll 4
        for (int part = 0; part < kLayerNodes; part += kLanes) {
            const int i = kLayerNodes * z + part;
            if (!has_any(block.filled_cells, i)) continue;
            const Matrix differences = {cubes.differences(kVelocity, part), cubes.differences(kVelocity + 1, part),
                                        cubes.differences(kVelocity + 2, part)};
            const auto [cell, stress] = strained(load_cell(block, i), differences, kIsFirst, material);
            if constexpr (!kIsFirst) {
                store3(Real3(cell.first), block.field(kCell) + i);
                store3(Real3(cell.first.w, cell.second.x, cell.second.y), block.field(kCell + 3) + i);
            }
            store3(Real3(stress.xx, stress.yy, stress.zz), block.field(kStress) + i);
            store3(Real3(stress.xy, stress.xz, stress.yz), block.field(kStress + 3) + i);
        }
    }
}

void start_substeps(Block& block, const BodyTransfer& transfer, ivec3 origin, const RigidField& external) {
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        store3(Real3(0.0f), block.field(kStress) + i);
        store3(Real3(0.0f), block.field(kStress + 3) + i);
        if (!has_any(block.filled_nodes, i)) continue;
        const Real3 added = external.linear + cross(Real3(external.angular), lever_arm(node_positions(origin, i)));
        store3((load3(block.field(kAcceleration) + i) + added) * step(1e-30f, load(block.field(kMass) + i)),
               block.field(kAcceleration) + i);
    }
    strain_cells<true>(block, transfer.body->material);
}

void update_cells(Block& block, const Material& material) { strain_cells<false>(block, material); }

SHARED Real3 constrained(Real3 velocity, Real3 displacement, int substep, WallLayer& layer, int i) {
    float* first = layer.fields[0].data() + i;
    const Constraint constraint = {load3(first + kWallNormal * kBlockNodes), load3(first + kWallVelocity * kBlockNodes),
                                   load(first + kWallFriction * kBlockNodes), load(first + kWallGrip * kBlockNodes),
                                   load(first + kWallGap * kBlockNodes)};
    const Real3 change =
        constraint_change(constraint, velocity, remaining_gap(constraint, displacement, float(substep)));
    store3(load3(first + kWallPush * kBlockNodes) + change, first + kWallPush * kBlockNodes);
    return velocity + change;
}

// A substep's motion is added to the displacement only in the next substep, after contact has changed the velocity.
void update_nodes(Block& block, WallFields* walls, int substep) {
    const uint64_t first_walls = walls != nullptr ? (*walls)[0].nodes : 0;
    const uint64_t second_walls = walls != nullptr ? (*walls)[1].nodes : 0;
    const Real has_moved = substep > 0 ? 1.0f : 0.0f;
    for (int z = 0; z < 4; ++z) {
        if (!has_any(block.filled_nodes, kLayerNodes * z, kLayerNodes)) continue;
        const Cubes<-1> cubes(block, z);
#pragma GCC unroll 4
        for (int part = 0; part < kLayerNodes; part += kLanes) {
            const int i = kLayerNodes * z + part;
            if (!has_any(block.filled_nodes, i)) continue;
            const Real3 force = force_of(cubes.differences(kStress, part), cubes.differences(kStress + 1, part),
                                         cubes.differences(kStress + 2, part), cubes.differences(kStress + 3, part),
                                         cubes.differences(kStress + 4, part), cubes.differences(kStress + 5, part));
            Real3 velocity = load3(block.field(kVelocity) + i);
            const Real3 displacement = load3(block.field(kDisplacement) + i) + velocity * has_moved;
            store3(displacement, block.field(kDisplacement) + i);
            velocity += load3(block.field(kAcceleration) + i) + force * load(block.field(kInverseMass) + i);
            if (has_any(first_walls, i)) velocity = constrained(velocity, displacement, substep, (*walls)[0], i);
            if (has_any(second_walls, i)) velocity = constrained(velocity, displacement, substep, (*walls)[1], i);
            store3(speed_limited(velocity), block.field(kVelocity) + i);
        }
    }
}

mat4 finish_substeps(Block& block, const BodyTransfer& transfer) {
    Real4x4 drift = empty_motion_sums().moments;
    Real3 longest(0.0f);
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        if (!has_any(block.filled_nodes, i)) continue;
        const Real fill = load(block.field(kMass) + i) * (1 / kParticlesPerCell);
        const Real3 velocity = load3(block.field(kVelocity) + i);
        const Real3 displacement = load3(block.field(kDisplacement) + i) + velocity;
        const Real packing = fill + load(block.field(kSolid) + i);
        store3(displacement, block.field(kDisplacement) + i);
        const EvenRecords results(block.field(kCell) + kResultFloats * i, kResultFloats);
        store_records({velocity, fill}, results.pointers, 0);
        store_records({displacement, packing}, results.pointers, 4);
        drift = drift + drift_moments_of(fill, displacement, velocity, *transfer.body, transfer.substeps);
        longest = max(longest, abs(displacement));
    }
    mat4 sums = sum_lanes(drift);
    sums[3].w = max_lane(max(longest.x, max(longest.y, longest.z)));
    return sums;
}

} // namespace

const GridKernels* target_grid_kernels() {
    static const GridKernels kernels = {blur,         find_normals, find_slow_terms, start_substeps,
                                        update_nodes, update_cells, finish_substeps};
    return &kernels;
}

} // namespace ooze::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::cpu {

HWY_EXPORT(target_grid_kernels);

const GridKernels& best_grid_kernels() { return *HWY_DYNAMIC_DISPATCH(target_grid_kernels)(); }

} // namespace ooze::cpu
#endif
