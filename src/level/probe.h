#pragma once

#include <optional>
#include <utility>

#include "core/containers.h"
#include "level/level.h"

namespace ooze {

/// Casts short rays at the level. In metres. One thread at a time.
class Probe {
public:
    static constexpr double kCell = 1.0 / 16; ///< of the lattice that query.glsl works in

    struct Hit {
        dvec3 point;
        vec3 normal;
        int collider; ///< its number in Level::all()
    };

    /// `layers` are those of whoever asks, which only a soft body's collider heeds.
    explicit Probe(const Level& level, uint32_t mask = OOZE_ALL_LAYERS, uint32_t layers = 0)
        : level_(level), mask_(mask), layers_(layers) {}

    std::optional<Hit> cast(dvec3 from, dvec3 to) const {
        gather(Box<double>{min(from, to), max(from, to)});
        return cast_at_gathered(from, to);
    }

    /// Whether a ball touches a surface, or is within a solid.
    bool touches(dvec3 center, double radius) const {
        const dvec3 origin = floor(center / kCell);
        const int count = int(gather(Box<double>{center, center}.grown(radius)).size());
        return query()
                   .closest_contact({ivec3(origin), 0, count, 0, mask_}, center / kCell - origin, 0,
                                    float(radius / kCell), vec3(0))
                   .collider >= 0;
    }

    /// Takes the colliders that may be within a box, or just one. Both last until the next cast() or gathering.
    std::span<const PlacedCollider> gather(const Box<double>& box) const {
        level_.find_lasting(box.grown(0.02 * kCell), numbers_); // triangles are a little oversize
        std::erase_if(numbers_, [&](int number) { return (level_.all()[number].layers.own & mask_) == 0; });
        return place_numbers();
    }
    std::span<const PlacedCollider> gather(int collider) const {
        numbers_.assign(1, collider);
        return place_numbers();
    }

    std::optional<Hit> cast_at_gathered(dvec3 from, dvec3 to) const {
        const dvec3 origin = floor(from / kCell);
        const auto contact = query().first_contact({ivec3(origin), 0, int(placed_.size()), layers_, mask_},
                                                   from / kCell - origin, 0, to / kCell - origin, 0);
        if (contact.collider < 0) return {};
        const double past = contact.distance * kCell / min(dot(to - from, dvec3(contact.normal)), -1e-30);
        return Hit{mix(to, from, past), contact.normal, numbers_[contact.collider]};
    }

    const Level& level() const { return level_; }
    /// Over what was last gathered.
    LevelQuery query() const { return {placed_.data(), level_.bvh().nodes.data(), level_.bvh().triangles.data()}; }

private:
    std::span<const PlacedCollider> place_numbers() const {
        placed_.clear();
        for (const int number : numbers_) place(level_.met_by_goo().subspan(number, 1), kCell, placed_);
        return placed_;
    }

    const Level& level_;
    uint32_t mask_, layers_;
    mutable Vector<int> numbers_;
    mutable Vector<PlacedCollider> placed_;
};

/// A probe for each mask that is asked for, which lasts as long as this does.
class Probes {
public:
    explicit Probes(const Level& level) : level_(level) {}

    const Probe& operator[](uint32_t mask) const { return probes_.try_emplace(mask, level_, mask).first->second; }
    const Level& level() const { return level_; }

private:
    const Level& level_;
    mutable OrderedMap<uint32_t, Probe> probes_;
};

} // namespace ooze
