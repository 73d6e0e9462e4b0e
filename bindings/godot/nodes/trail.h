#pragma once

#include "world/body_node.h"

namespace godot {

/// The trail of a goo or a crawler, as set by its node's `trail_` properties.
class NodeTrail {
public:
    /// Adds the `trail_` properties to a node's class.
    static void declare_properties(ClassInfo& type, bool is_enabled_by_default);
    static bool is_trail_property(const PropertyInfo& property) { return property.name.starts_with("trail_"); }

    /// Recreates the trail if a property has changed. Exactly one of `crawler` and `goo` is a zero id.
    void update(const ExtensionInstance& node, WorldInstance& world_instance, OozeCrawlerId crawler, OozeGooId goo);
    void end(SharedWorld& world);
    void show(SharedWorld& world, FallbackMesh& fallback_mesh, vec3 color) const;
    /// The freshness at a point, from 0 to 1. Zero unless the freshest trail there is this one.
    float freshness_at(SharedWorld& world, vec3 point) const;

    OozeTrailId id() const { return id_; }
    bool exists() const { return id_.generation != 0; }

    bool is_stale = true;

private:
    OozeTrailId id_{};
};

} // namespace godot
