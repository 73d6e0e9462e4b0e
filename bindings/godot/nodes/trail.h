#pragma once

#include "world/member.h"

namespace godot {

/// The trail of a goo or a crawler, by its node's `trail_` properties.
class Trail {
public:
    static void add_to(Class& type, bool is_on);
    static bool concerns(const Property& property) { return property.name.starts_with("trail_"); }

    /// Starts it afresh if a property has changed. One of the two makers is zero.
    void update(const Instance& node, WorldInstance& world_instance, OozeCrawlerId crawler, OozeGooId goo);
    void end(World& world);
    void show(World& world, StandIn& stand_in, vec3 color) const;
    /// From 0 to 1, if the freshest trail at a point is this one.
    float freshness_at(World& world, vec3 point) const;

    OozeTrailId id() const { return id_; }
    bool exists() const { return id_.generation != 0; }

    bool is_stale = true;

private:
    OozeTrailId id_{};
};

/// A number that tells one id of the library's from any other.
inline uint64_t number_of(const auto& id) { return uint64_t(id.generation) << 32 | id.index; }

} // namespace godot
