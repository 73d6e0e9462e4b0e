#pragma once

#include <optional>
#include <utility>

#include "level/level.h"

namespace ooze {

/// Casts short rays at the level. In metres. One thread at a time.
class Probe {
public:
    static constexpr double kCell = 1.0 / 16; ///< of the lattice that query.glsl works in

    struct Hit {
        dvec3 point;
        vec3 normal;
    };

    explicit Probe(const Level& level) : level_(level) {}

    std::optional<Hit> cast(dvec3 from, dvec3 to) const {
        const dvec3 origin = floor(from / kCell);
        const auto contact = query().first_contact({ivec3(origin), 0, int(placed().size())}, from / kCell - origin, 0,
                                                   to / kCell - origin, 0);
        if (contact.collider < 0) return {};
        const double past = contact.distance * kCell / min(dot(to - from, dvec3(contact.normal)), -1e-30);
        return Hit{mix(to, from, past), contact.normal};
    }

    const Level& level() const { return level_; }
    const std::vector<PlacedCollider>& placed() const {
        if (std::exchange(placed_at_, level_.changes()) == level_.changes()) return placed_;
        placed_.clear();
        level_.place(kCell, placed_);
        return placed_;
    }
    LevelQuery query() const { return {placed().data(), level_.bvh().nodes.data(), level_.bvh().triangles.data()}; }

private:
    const Level& level_;
    mutable std::vector<PlacedCollider> placed_;
    mutable uint64_t placed_at_ = 0;
};

} // namespace ooze
