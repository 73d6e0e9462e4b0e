// The CPU solver's grid, as its SIMD kernels see it.
#pragma once

#include <array>

#include "goo/body.h"

namespace ooze::cpu {

/// One number for each of a block's nodes or cells, x fastest.
using Field = std::array<float, kBlockNodes>;

/// The first of each group of a block's fields.
enum FieldIndex {
    kMass = 0,
    kInverseMass = 1,
    kVelocity = 2, ///< cells per Grid::scatter_dt after a scatter, and grid units from the slow terms on
    kDisplacement = 5,
    kAcceleration = 8,
    kCell = 11,     ///< the eight of CellTerms; after the substeps, kResultFloats for each node in turn
    kStress = 19,   ///< the six of CellResponse::stress
    kSolid = 25,    ///< see solid_of()
    kMoldBall = 26, ///< only for a posed mold
    kFields = 27,
    // The slow terms borrow the stress's fields.
    kBlurredFill = kStress,
    kMoldEnergy,
    kMoldDistance,
    kNormal,
    kStrainChange = kDisplacement, ///< six fields
};

/// What particles gather from a node: velocity, fill, displacement and packing.
constexpr int kResultFloats = 8;

struct alignas(64) Block {
    std::array<Block*, kNeighbours> neighbours; ///< a block of zeros stands in where there is none
    uint64_t filled_nodes, filled_cells;        ///< a bit for each that has mass
    alignas(64) std::array<Field, kFields> fields;
    std::array<float, 16> padding; ///< shifted loads read past the last field

    float* field(int index) { return fields[index].data(); }
    const float* field(int index) const { return fields[index].data(); }
    vec3 vector_at(int first_field, int node) const {
        return {fields[first_field][node], fields[first_field + 1][node], fields[first_field + 2][node]};
    }
};

/// The first of each group of a WallLayer's fields: those of a Constraint, and the node's change of velocity by it.
enum WallFieldIndex {
    kWallNormal = 0,
    kWallVelocity = 3,
    kWallFriction = 6,
    kWallGrip = 7,
    kWallGap = 8,
    kWallPush = 9,
    kWallFields = 12,
};

/// The first or the second wall of each of a block's nodes, during a transfer.
struct alignas(64) WallLayer {
    std::array<Field, kWallFields> fields; ///< zero at nodes with no such wall; unset if `nodes` is zero
    uint64_t nodes;                        ///< a bit for each node that has such a wall
};

using WallFields = std::array<WallLayer, 2>;

/// What one bin's particles have scattered, x fastest.
struct alignas(64) Tile {
    std::array<vec4, kBinNodes> nodes;                 ///< (momentum, mass)
    std::array<std::array<float, 8>, kBinCells> cells; ///< sums of strain_terms_of()
    std::array<uint, kBlockNodes> witnesses;           ///< for nodes 2 to 5 of the tile
};

} // namespace ooze::cpu
