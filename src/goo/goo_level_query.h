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

    bool is_clear(dvec3 from, dvec3 to) const {
        const dvec3 origin = floor(from / cell_size_);
        return query()
                   .first_contact(frame_at(origin), from / cell_size_ - origin, 0, to / cell_size_ - origin, 0)
                   .collider < 0;
    }

    /// Whether the point is more than half a cell inside a collider that has a volume.
    bool is_buried(dvec3 point) const {
        const dvec3 origin = floor(point / cell_size_);
        return query().closest_contact(frame_at(origin), point / cell_size_ - origin, 0, 1, vec3(0)).distance < -0.5f;
    }

    const Vector<PlacedCollider>& colliders() const { return colliders_; }

private:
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
