#pragma once

#include <map>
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
        OozeBody name;
    };

    explicit Probe(const Level& level, uint32_t mask = OOZE_ALL_LAYERS) : level_(level), mask_(mask) {}

    std::optional<Hit> cast(dvec3 from, dvec3 to) const { return cast(from, to, 0, int(placed().size())); }

    /// At only some of the level's colliders.
    std::optional<Hit> cast(dvec3 from, dvec3 to, int first, int end) const {
        const dvec3 origin = floor(from / kCell);
        const auto contact = query().first_contact({ivec3(origin), first, end, 0, mask_}, from / kCell - origin, 0,
                                                   to / kCell - origin, 0);
        if (contact.collider < 0) return {};
        const double past = contact.distance * kCell / min(dot(to - from, dvec3(contact.normal)), -1e-30);
        return Hit{mix(to, from, past), contact.normal, level_.all()[contact.collider].name};
    }

    const Level& level() const { return level_; }
    const std::vector<PlacedCollider>& placed() const {
        if (std::exchange(placed_at_, level_.changes()) == level_.changes()) return placed_;
        placed_.clear();
        place(level_.all(), kCell, placed_);
        return placed_;
    }
    LevelQuery query() const { return {placed().data(), level_.bvh().nodes.data(), level_.bvh().triangles.data()}; }

private:
    const Level& level_;
    uint32_t mask_;
    mutable std::vector<PlacedCollider> placed_;
    mutable uint64_t placed_at_ = 0;
};

/// A probe for each mask that is asked for, which lasts as long as this does.
class Probes {
public:
    explicit Probes(const Level& level) : level_(level) {}

    const Probe& operator[](uint32_t mask) const { return probes_.try_emplace(mask, level_, mask).first->second; }
    const Level& level() const { return level_; }

private:
    const Level& level_;
    mutable std::map<uint32_t, Probe> probes_;
};

} // namespace ooze
