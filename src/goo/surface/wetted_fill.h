#pragma once

#include "core/parallel.h"
#include "goo/surface/particle_cells.h"
#include "level/probe.h"

namespace ooze {

#include "goo/surface/surface_rules.glsl"

/// The wetted_fill() of a body's nodes, and the colliders near them. Points are in cells from ParticleCells::origin().
class WettedFill {
public:
    /// The nodes from 4 times a key, less 2.
    struct Block {
        std::array<float, kBlockNodes> fill{};
        uint64_t buried = 0; ///< a bit for each node that is well inside a collider
        bool is_near_level = false;
    };

    explicit WettedFill(const ParticleCells& cells) : cells_(cells) {}

    /// `level` may be null. Nothing else may use it until the last call of wall_at().
    void update(double cell_size, const LevelProbe* level, Threads& threads);
    /// Calls body(i) for i in [0, count), on many threads if that is safe for wall_at().
    void for_each(Threads& threads, int count, const auto& body) const {
        if (is_gathered_ || level_ == nullptr) return threads.for_each(count, body);
        for (int i = 0; i < count; ++i) body(i);
    }

    const BrickMap<Block>& blocks() const { return blocks_; }
    bool is_buried(ivec3 node) const {
        const Block* block = blocks_.find((node + 2) >> 2);
        return block != nullptr && (block->buried >> index_in_block(node + 2) & 1) != 0;
    }
    /// The collider's surface nearest to a point of the goo's surface, if that is within a cell or so. In xyz is the
    /// normal on the goo's side, and in w the point's height, which is negative behind the surface.
    std::optional<vec4> wall_at(vec3 point, vec3 inward) const;

private:
    void add_tile(int tile);
    void wet(Block& block, ivec3 first_node) const;
    std::optional<LevelProbe::Hit> nearest(vec3 point, float reach) const;
    /// As wall_at(), where the goo's side is that of the particles that fill `node`.
    std::optional<vec4> wall_seen_from(vec3 point, ivec3 node, float reach) const;
    dvec3 to_world(vec3 point) const { return (cells_.origin() + dvec3(point)) * cell_size_; }

    const ParticleCells& cells_;
    double cell_size_ = 1;
    const LevelProbe* level_ = nullptr;
    bool is_gathered_ = false; ///< the colliders near the body are few, and the probe has them all
    BrickMap<Block> blocks_;
};

} // namespace ooze
