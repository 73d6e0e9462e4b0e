#pragma once

#include <map>

#include "device/shared_world.h"
#include "plane/plane_units.h"

namespace godot {

/// Gives the library a collider for each 2D collision shape that is near goo. The shapes come from the physics server,
/// so those of tile maps are among them.
class PlaneLevel {
public:
    struct NearGoo {
        GodotAabb bounds; ///< m
        float speed;      ///< m/s
        uint32_t mask;
    };

    PlaneLevel(SharedWorld& world, Rid space, const PlaneUnits& units);

    /// Call before each tick. A tick of 0 seconds only adds what is missing.
    void follow(std::span<const NearGoo> goos, double seconds);
    /// Gives each rigid body the impulses that goo gave its colliders.
    void apply_impulses();
    /// The node that owns a collider, or null.
    Variant node_of(OozeColliderId collider) const;

private:
    using ShapeKey = std::pair<Rid, int>; ///< a body, and the index of one of its shapes

    struct MirroredShape {
        OozeColliderId collider{};
        ObjectId node = 0;
        uint32_t hash = 0; ///< of all that the collider was made from
        Transform2D pose;  ///< of the body
        bool is_rigid = false, is_seen = false;
    };

    bool lets_through(const ShapeKey& key, const Variant& node, const NearGoo& goo) const;
    void update(const ShapeKey& key, const Variant& node, double seconds);
    void destroy(MirroredShape& shape);

    SharedWorld& world_;
    Rid space_;
    PlaneUnits units_;
    Variant query_box_, query_;
    std::map<ShapeKey, MirroredShape> shapes_;
};

} // namespace godot
