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

    void set(ivec3 node, float value);
    /// The caller keeps the layers that neighbouring bricks share alike.
    Brick& brick_at(ivec3 key) { return bricks_[{key.x, key.y, key.z}]; }

    /// The closed surface where the field crosses `level` > 0, facing the lower values. Node n lies at n * spacing.
    IndexedMesh iso_surface(float level, double spacing) const;

private:
    OrderedMap<std::array<int, 3>, Brick> bricks_;
};

} // namespace ooze
