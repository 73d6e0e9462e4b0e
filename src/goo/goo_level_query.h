#pragma once

#include "level/level.h"

namespace ooze {

/// Line-of-sight and containment tests against nearby colliders, for goo with a given cell size and layers. Metres.
class GooLevelQuery {
public:
    /// `colliders` are indices into Level::all_with_proxies().
    GooLevelQuery(const Level& level, std::span<const int> colliders, double cell_size, Layers layers)
        : bvh_(level.bvh()), cell_size_(cell_size), layers_(layers) {
        for (const int number : colliders)
            to_grid_units(level.all_with_proxies().subspan(number, 1), cell_size, colliders_);
    }

    /// Queries the colliders that reach into a box.
    static GooLevelQuery within(const Box<double>& box, const Level& level, double cell_size, Layers layers) {
        Vector<int> near;
        level.find(box, near);
        return {level, near, cell_size, layers};
    }

    bool is_clear(dvec3 from, dvec3 to) const { return first_contact(from, to).collider < 0; }

    /// See in_sight_of() in level/query.glsl.
    dvec3 in_sight_of(dvec3 center, dvec3 point) const {
        const dvec3 origin = floor(center / cell_size_);
        return (origin + dvec3(query().in_sight_of(frame_at(origin), center / cell_size_ - origin,
                                                   point / cell_size_ - origin))) *
               cell_size_;
    }

    /// The distance to the nearest surface, up to `reach`.
    double clearance(dvec3 point, double reach) const {
        const dvec3 origin = floor(point / cell_size_);
        return cell_size_ * query()
                                .closest_contact(frame_at(origin), point / cell_size_ - origin, 0,
                                                 float(reach / cell_size_), vec3(0))
                                .distance;
    }

    /// The shortest move that takes `to` a little in front of the first triangle on the way from `from`, if any.
    dvec3 way_back_through_triangle(dvec3 from, dvec3 to) const {
        const LevelQuery::SurfaceContact contact = first_contact(from, to);
        if (contact.collider < 0 || colliders_[contact.collider].shape != kShapeMesh) return dvec3(0);
        return dvec3(contact.normal) * ((0.06 - contact.distance) * cell_size_);
    }

    /// The normal of the nearest surface within `reach` that does not face as `known` does, or zero.
    dvec3 nearest_normal(dvec3 point, double reach, dvec3 known) const {
        const dvec3 origin = floor(point / cell_size_);
        const LevelQuery::SurfaceContact contact =
            query().closest_contact(frame_at(origin), point / cell_size_ - origin, 0, float(reach / cell_size_), known);
        return contact.collider < 0 ? vec3(0) : contact.normal;
    }

    /// Whether the point is more than half a cell inside a collider that has a volume.
    bool is_buried(dvec3 point) const {
        const dvec3 origin = floor(point / cell_size_);
        return query().closest_contact(frame_at(origin), point / cell_size_ - origin, 0, 1, vec3(0)).distance < -0.5f;
    }

    const Vector<PlacedCollider>& colliders() const { return colliders_; }

private:
    LevelQuery::SurfaceContact first_contact(dvec3 from, dvec3 to) const {
        const dvec3 origin = floor(from / cell_size_);
        return query().first_contact(frame_at(origin), from / cell_size_ - origin, 0, to / cell_size_ - origin, 0);
    }
    LevelQuery query() const { return {colliders_.data(), bvh_.nodes.data(), bvh_.triangles.data()}; }
    LevelQuery::LevelFrame frame_at(ivec3 origin) const {
        return {origin, 0, int(colliders_.size()), layers_.own, layers_.mask};
    }

    const Bvh& bvh_;
    double cell_size_;
    Layers layers_;
    Vector<PlacedCollider> colliders_;
};

} // namespace ooze
