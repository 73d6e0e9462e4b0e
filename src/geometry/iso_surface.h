#pragma once

#include <array>

#include "core/containers.h"
#include "core/math.h"
#include "geometry/mesh.h"

namespace ooze {

/// Values on the nodes of an unbounded lattice, zero where none was set.
class SparseField {
public:
    static constexpr int kSide = 8;
    /// The nodes of kSide^3 cells, so that the last layer repeats the next brick's first.
    using Brick = std::array<float, size_t(kSide + 1) * (kSide + 1) * (kSide + 1)>;

    /// Adds weights[x][0] * weights[y][1] * weights[z][2] to the node base + (x, y, z), for x, y and z up to 2.
    void add_stencil(ivec3 base, const mat3& weights);

    void set(ivec3 node, float value);
    /// The values at a cell's corners, with x varying fastest.
    std::array<float, 8> corners_of(ivec3 cell) const;
    /// Trilinear interpolation between the nodes.
    float at(dvec3 position) const;
    /// The value that exactly `nodes` nodes reach or exceed. At least that many nodes must be above zero.
    float level_reached_by(size_t nodes) const;

    /// The closed surface where the field crosses `level` > 0, facing the lower values. Node n lies at n * spacing.
    IndexedMesh iso_surface(float level, double spacing) const;

private:
    OrderedMap<std::array<int, 3>, Brick> bricks_;
};

} // namespace ooze
