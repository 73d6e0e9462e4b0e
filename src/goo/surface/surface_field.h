#pragma once

#include "geometry/iso_surface.h"
#include "goo/surface/wetted_fill.h"

namespace ooze {

/// The field of surface_rules.glsl on the CPU; its GPU twin is bricks.comp. Points are in cells, as for WettedFill.
class SurfaceField {
public:
    void update(const WettedFill& fill, float fill_scale, Threads& threads);

    /// The gradient and the value.
    vec4 cubic_at(vec3 point) const;
    float linear_at(vec3 point) const;
    /// By how much the field exceeds bulk_fill(), which it does in thin parts.
    float lift_at(vec3 point) const;
    /// The fill before the corrections, and deblurred().
    vec2 fills_at(vec3 point) const;
    float blurred_at(ivec3 node) const;
    /// The distance from a point of the surface to where a ray through the goo leaves it, within a cell.
    float depth_along(vec3 point, vec3 direction) const;

    /// Gives the values whose linear isosurface is close to the cubic one. A thin collider with goo on both sides is
    /// left hollow.
    void find_node_values(const WettedFill& fill, SparseField& values, Threads& threads) const;

private:
    static constexpr int kSide = SparseField::kSide;
    static constexpr int kPadded = kSide + 3; ///< nodes from -1 to kSide + 1, for the cubic filter

    using Nodes = std::array<float, size_t(kSide) * kSide * kSide>;
    using PaddedNodes = std::array<float, size_t(kPadded) * kPadded * kPadded>;
    struct Brick {
        Nodes values, lifts, blurred, sharp;
        PaddedNodes padded_values;
        int padded_lifts = -1; ///< an index in `padded_lifts_`, if a thin part is near
        bool has_lift = false, has_inside = false, is_near_level = false;
    };

    void filter(const WettedFill& fill, int number, float fill_scale);
    void pad(int number);

    BrickMap<Brick> bricks_;
    Vector<PaddedNodes> padded_lifts_;
};

} // namespace ooze
