#pragma once

#include <optional>
#include <utility>

#include "core/containers.h"
#include "level/level.h"

namespace ooze {

/// Casts short rays at the level. Lengths are in metres. Not thread-safe.
class LevelProbe {
public:
    static constexpr double kCell = 1.0 / 16; ///< cell size in metres of the grid that query.glsl works in

    struct Hit {
        dvec3 point;
        vec3 normal;
        int collider; ///< index in Level::all()
    };

    /// `mask` selects the collision layers to hit. `layers` are the querying body's own, and matter only to a soft
    /// body's collider.
    explicit LevelProbe(const Level& level, uint32_t mask = OOZE_ALL_LAYERS, uint32_t layers = 0)
        : level_(level), mask_(mask), layers_(layers) {}

    std::optional<Hit> cast(dvec3 from, dvec3 to) const {
        gather(Box<double>{min(from, to), max(from, to)});
        return cast_at_gathered(from, to);
    }

    /// Whether a ball touches a surface, or is inside a collider.
    bool touches(dvec3 center, double radius) const { return nearest(center, radius).has_value(); }

    /// The nearest point of any surface within `reach`. The normal points out of the surface, along the line to
    /// `point`.
    std::optional<Hit> nearest(dvec3 point, double reach) const {
        gather(Box<double>{point, point}.grown(reach));
        return nearest_of_gathered(point, reach);
    }

    std::optional<Hit> nearest_of_gathered(dvec3 point, double reach) const {
        const dvec3 origin = floor(point / kCell);
        const auto contact = query().closest_contact({ivec3(origin), 0, int(placed_.size()), 0, mask_},
                                                     point / kCell - origin, 0, float(reach / kCell), vec3(0));
        if (contact.collider < 0) return {};
        return Hit{point - dvec3(contact.normal) * (contact.distance * kCell), contact.normal,
                   gathered_[contact.collider]};
    }

    /// Selects the colliders that may be within a box, or a single one. Valid until the next cast() or gather().
    std::span<const PlacedCollider> gather(const Box<double>& box) const {
        level_.find_without_proxies(box.grown(0.02 * kCell), gathered_); // triangles are a little oversize
        std::erase_if(gathered_, [&](int array_index) { return (level_.all()[array_index].layers.own & mask_) == 0; });
        return convert_gathered();
    }
    std::span<const PlacedCollider> gather(int collider) const {
        gathered_.assign(1, collider);
        return convert_gathered();
    }

    std::optional<Hit> cast_at_gathered(dvec3 from, dvec3 to) const {
        const dvec3 origin = floor(from / kCell);
        const auto contact = query().first_contact({ivec3(origin), 0, int(placed_.size()), layers_, mask_},
                                                   from / kCell - origin, 0, to / kCell - origin, 0);
        if (contact.collider < 0) return {};
        const double overshoot_fraction = contact.distance * kCell / min(dot(to - from, dvec3(contact.normal)), -1e-30);
        return Hit{mix(to, from, overshoot_fraction), contact.normal, gathered_[contact.collider]};
    }

    const Level& level() const { return level_; }
    /// Queries over the colliders of the last gather().
    LevelQuery query() const { return {placed_.data(), level_.bvh().nodes.data(), level_.bvh().triangles.data()}; }

private:
    std::span<const PlacedCollider> convert_gathered() const {
        placed_.clear();
        for (const int array_index : gathered_)
            to_grid_units(level_.all_with_proxies().subspan(array_index, 1), kCell, placed_);
        return placed_;
    }

    const Level& level_;
    uint32_t mask_, layers_;
    mutable Vector<int> gathered_;
    mutable Vector<PlacedCollider> placed_;
};

/// A cache with one probe for each layer mask, valid for the cache's lifetime.
class Probes {
public:
    explicit Probes(const Level& level) : level_(level) {}

    const LevelProbe& operator[](uint32_t mask) const { return probes_.try_emplace(mask, level_, mask).first->second; }
    const Level& level() const { return level_; }

private:
    const Level& level_;
    mutable OrderedMap<uint32_t, LevelProbe> probes_;
};

} // namespace ooze
