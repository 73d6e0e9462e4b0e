#pragma once

#include <bitset>

#include "geometry/iso_surface.h"
#include "goo/cpu/block_table.h"
#include "goo/particles.h"
#include "level/probe.h"

namespace ooze {

#include "goo/surface_rules.glsl"

/// The field of surface_rules.glsl on the CPU; its GPU twin is bricks.comp. Points are in cells from origin().
class SurfaceField {
public:
    /// `level` may be null.
    SurfaceField(std::span<const Particle> particles, double cell_size, const LevelProbe* level);

    dvec3 origin() const { return origin_; }
    std::span<const vec3> points() const { return points_; }
    float fill_scale() const { return fill_scale_; }

    struct Sample {
        vec4 field{0};                ///< gradient and value
        float blurred = 0, sharp = 0; ///< the fill before the corrections, and deblurred()
    };
    Sample linear_at(vec3 point) const;
    Sample cubic_at(vec3 point) const;
    /// Whether a point is so deep in the goo that no drop is near.
    bool is_deep(vec3 point) const {
        const Sample* corner = corner_of(floor(point));
        return corner != nullptr && corner->blurred > 0.8f;
    }
    float cubic_value(vec3 point) const;
    vec4 linear_fill(vec3 point) const { return linear_at(point).field; }

    /// The values whose linear isosurface is close to the cubic one. A thin collider with goo on both sides is left
    /// hollow.
    SparseField node_values() const;

    /// The collider's surface nearest to a point of the goo's surface, if that is within a cell or so. In xyz is the
    /// normal on the goo's side, and in w the point's height, which is negative behind the surface.
    std::optional<vec4> wall_at(vec3 point, vec3 inward) const;

private:
    static constexpr int kSide = SparseField::kSide, kNodes = kSide * kSide * kSide;
    static constexpr int kFiltered = kSide + 3; ///< nodes from -1 to kSide + 1, for the cubic filter

    struct Scattered {
        std::array<float, kNodes> fill{};
        std::array<int, kNodes> particle{}; ///< 1 more than the index of a particle that reaches the node
        std::bitset<kNodes> is_buried;      ///< the node is well inside a collider
        bool is_near_level = false;
    };
    using Filtered = std::array<Sample, size_t(kFiltered) * kFiltered * kFiltered>;

    void scatter();
    void wet(Scattered& brick, ivec3 first_node) const;
    bool is_buried(ivec3 node) const;
    void filter(ivec3 key);
    /// As wall_at(), where the goo's side is that of a particle.
    std::optional<vec4> wall_seen_from(vec3 point, vec3 particle, float reach) const;
    /// The first of a cell's corners in its filtered brick, or null.
    const Sample* corner_of(ivec3 cell) const;
    /// Calls `visit(sample, weight)` for the 64 nodes around a point.
    void for_each_cubic_tap(vec3 point, const auto& visit) const;
    dvec3 to_world(vec3 point) const { return (origin_ + dvec3(point)) * cell_size_; }

    double cell_size_;
    const LevelProbe* level_;
    dvec3 origin_{0};
    Vector<vec3> points_;
    float fill_scale_ = 1;
    cpu::BlockTable scattered_keys_, filtered_keys_;
    Deque<Scattered> scattered_;
    Deque<Filtered> filtered_;
};

} // namespace ooze
