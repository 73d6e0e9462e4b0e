#pragma once

#include "level/level.h"

namespace ooze {

/// The level's geometry within a vertical column of unlimited height, as triangles relative to a nearby origin.
class LevelColumn {
public:
    /// An empty column, for serialize() to fill.
    LevelColumn() = default;
    /// Only the x and z of `column` count. Spheres are faceted to within `tolerance` metres.
    LevelColumn(const Level& level, const Box<double>& column, dvec3 origin, uint32_t mask, double tolerance);

    /// Three corners for each triangle. The floor, and the top and bottom of the bounds, are clipped to the column.
    const Vector<vec3>& corners() const { return corners_; }
    /// The boxes, spheres and planes, which unlike meshes have an inside. Positions are relative to the origin, and a
    /// sphere is shrunk to lie within its triangles.
    const Vector<Collider>& solids() const { return solids_; }
    /// The number of triangles tested, including those that missed the column.
    size_t triangles_tried() const { return tried_triangle_count_; }
    void serialize(Archive& archive) {
        archive("corners", corners_);
        archive("solids", solids_);
    }

private:
    void add_plane(const Collider& plane);
    void add_box(const Collider& box);
    void add_sphere(Collider sphere, double tolerance);
    void add_mesh(const Collider& mesh, const Bvh& bvh);
    void add_quad(dvec3 a, dvec3 b, dvec3 c, dvec3 d);
    void add_triangle(dvec3 a, dvec3 b, dvec3 c);

    Box<double> column_;
    Vector<vec3> corners_;
    Vector<Collider> solids_;
    size_t tried_triangle_count_ = 0;
};

/// Whether a point is within a box or a sphere, or behind a plane.
bool is_inside(const Collider& collider, dvec3 point);

} // namespace ooze
