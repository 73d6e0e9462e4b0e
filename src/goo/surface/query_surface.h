#pragma once

#include "goo/coarse_density_grid.h"

namespace ooze {

/// The surface of surface_rules.glsl for one query, from the fill that the host has. Only the blocks that the query
/// touches are filtered. SI units.
class QuerySurface {
public:
    QuerySurface(const CoarseDensityGrid& grid, float fill_scale) : grid_(grid), fill_scale_(fill_scale) {}

    /// Where a ray first enters the goo. `direction` is a unit vector.
    std::optional<SurfaceHit> cast(dvec3 origin, dvec3 direction, double reach);
    /// The distance is negative inside. Empty if the goo is all drops.
    std::optional<SurfaceHit> nearest(dvec3 point);

private:
    struct Block {
        ivec3 key;
        std::array<float, kBlockNodes> values;
    };

    const Block& block_at(ivec3 key);
    /// The gradient per cell, and the value.
    vec4 field_at(dvec3 point);
    bool is_inside(dvec3 point);
    SurfaceHit projected(SurfaceHit near);

    const CoarseDensityGrid& grid_;
    float fill_scale_;
    Vector<Block> blocks_;
};

} // namespace ooze
