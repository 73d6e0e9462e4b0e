#pragma once

#include <array>

#include "geometry/brick_map.h"

namespace ooze {

/// Values on the nodes of an unbounded lattice, zero where none was set.
class SparseField {
public:
    static constexpr int kSide = 8;
    /// The nodes of kSide^3 cells, so that the last layer repeats the next brick's first.
    using Brick = std::array<float, size_t(kSide + 1) * (kSide + 1) * (kSide + 1)>;

    void set(ivec3 node, float value);
    /// The caller keeps the layers that neighbouring bricks share alike.
    Brick& brick_at(ivec3 key) { return bricks_.find_or_add(key); }
    void clear() { bricks_.clear(); }

    /// Gives the closed surface where the field crosses `level` > 0, facing the lower values. Node n lies at n.
    void iso_surface(float level, Vector<vec3>& positions, Vector<uint32_t>& indices);

private:
    /// What a brick's first pass leaves for the second.
    struct Crossings {
        std::array<uint16_t, size_t(kSide + 1) * (kSide + 1)> inside; ///< a bit for each node of a row
        /// For the edge along each axis from each node; set only where the surface crosses the edge.
        std::array<std::array<uint32_t, 3>, size_t(kSide) * kSide * kSide> vertices;
    };

    void add_vertices(int number, float level, Vector<vec3>& positions);
    void add_triangles(int number, Vector<uint32_t>& indices) const;

    BrickMap<Brick> bricks_;
    Vector<Crossings> crossings_;
};

} // namespace ooze
