#pragma once

#include "level/level.h"

namespace ooze {

/// What a level has within an upright column of any height, as triangles. Points are from an origin near by.
class Survey {
public:
    /// Only the box's x and z count.
    Survey(const Level& level, const Box<double>& column, dvec3 origin, uint32_t mask);

    /// Three for each triangle. The floor, and the top and bottom of the bounds, are cut to the column.
    const std::vector<vec3>& corners() const { return corners_; }
    /// Whether one floor is all that it has.
    bool is_bare_floor() const { return corners_.size() == 6 && solids_.size() == 1; }
    /// Within a box or a sphere, or beyond the floor or the bounds. Meshes have no inside.
    bool is_solid(vec3 point) const;

private:
    void add_plane(const Collider& plane, const Box<double>& column);
    void add_box(const Collider& box);
    void add_sphere(const Collider& sphere);
    void add_mesh(const Collider& mesh, const Bvh& bvh, Box<double> column);
    void add_quad(dvec3 a, dvec3 b, dvec3 c, dvec3 d);

    dvec3 origin_;
    std::vector<vec3> corners_;
    std::vector<const Collider*> solids_;
};

/// Of all but the floor and the bounds. It is empty if there is nothing else.
Box<double> rough_bounds(const Level& level);

} // namespace ooze
