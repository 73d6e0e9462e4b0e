#pragma once

#include <optional>

#include "geometry/brick_map.h"
#include "goo/body.h"

namespace ooze {

/// floor(), which is a library call on processors before SSE4.
inline ivec3 floor_to_int(vec3 point) {
    const ivec3 truncated = point;
    return truncated - ivec3(lessThan(point, vec3(truncated)));
}

/// Sums over a body's particles, by the node that is nearest to them. Points are in cells from origin().
class ParticleCells {
public:
    static constexpr int kTileNodes = 6;
    /// The fill that a tile's particles give to the nodes from 4 times its key, less 2.
    using TileFill = std::array<float, size_t(kTileNodes) * kTileNodes * kTileNodes>;

    /// Keeps the span.
    void assign(std::span<const Particle> particles, bool has_dyes);

    dvec3 origin() const { return origin_; }
    std::span<const Particle> particles() const { return particles_; }
    vec3 point_of(const Particle& particle) const {
        return vec3(first_cell(particle.bin) - origin_) + particle.position;
    }

    int tile_count() const { return tiles_.size(); }
    ivec3 tile_key(int tile) const { return tiles_.key(tile); }
    void find_fill(int tile, TileFill& fill) const;
    /// Calls visit(node) for each node that is the nearest to some particle.
    void for_each_node(const auto& visit) const {
        for (int tile = 0; tile < tiles_.size(); ++tile) {
            for (int i = 0; i < kBlockNodes; ++i) {
                if (tiles_[tile][i].count() > 0) visit(4 * tiles_.key(tile) + node_in_block(i) - 1);
            }
        }
    }
    /// One of the particles that give a node its fill.
    std::optional<vec3> witness_of(ivec3 node) const;

    struct Mean {
        vec3 velocity{0}, dye{0}; ///< cells per second; see dye.glsl
    };
    /// The mean of the particles around a point, or zero if none is within a few cells.
    Mean mean_near(vec3 point) const;

private:
    struct Cell {
        vec4 moments{0};   ///< the sums of 1, y, z and yz, where x, y and z run from 0 to 1 across the cell
        vec4 x_moments{0}; ///< the sums of x times those
        vec3 velocity{0};
        int witness = 0;
        vec4 dye{0};

        float count() const { return moments.x; }
    };

    using Tile = std::array<Cell, kBlockNodes>;

    const Cell* cell_of(ivec3 node) const;

    std::span<const Particle> particles_;
    ivec3 origin_{0};
    BrickMap<Tile> tiles_;
};

} // namespace ooze
