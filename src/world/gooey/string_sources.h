#pragma once

#include "world/gooey/goo_strings.h"

namespace ooze {

/// Starts strings wherever goo is pulled from a collider, from other goo or from itself.
class StringSources {
public:
    StringSources(const WetSpots& wet_spots, const GooBodies& goos, GooStrings& strings, uint32_t seed)
        : wet_spots_(wet_spots), goos_(goos), strings_(strings), random_(seed) {}

    /// Call after the bodies and the level have stepped. `step` counts the world's steps.
    void step(uint64_t step);
    /// Takes an event of a split.
    void join_halves(const OozeEvent& split);
    void attach_spat(int goo, OozeColliderId collider, dvec3 velocity);
    void serialize(Archive& archive);

private:
    /// Where a goo touches another.
    struct Touch {
        OozeGooId other{};
        dvec3 offset{0}; ///< from the goo's centre
        vec3 normal{0};  ///< toward the goo

        void serialize(auto& archive) {
            archive("other", other);
            archive("offset", offset);
            archive("normal", normal);
        }
    };
    struct Source {
        Vector<ColliderPoint>
            bonds; ///< wet points of colliders, each of which becomes a string if the goo lifts from it
        Vector<Touch> touches;
        int calm_steps = 0; ///< until bonds are made again

        void serialize(Archive& archive) {
            archive.streams("bonds", bonds);
            archive.streams("touches", touches);
            archive("calm_steps", calm_steps);
        }
    };

    /// Returns whether the goo lifted from the bond, rather than slid off it.
    bool peel(int goo, const ColliderPoint& bond);
    void watch_colliders(int goo, Source& source);
    void bridge(int goo, Source& source);
    void watch_other_goo(int goo, Source& source);
    void watch_necks(int goo);
    /// Joins two bodies by strings at random points of a disc.
    void join(int goo, int other, dvec3 center, vec3 normal, double disc_radius, int count);
    std::optional<StringEnd> end_near(int goo, dvec3 point) const;

    const WetSpots& wet_spots_;
    const GooBodies& goos_;
    GooStrings& strings_;
    Random random_;
    OrderedMap<uint64_t, Source> sources_; ///< by the goo's id
    Vector<int> near_;                     ///< kept for its memory
};

} // namespace ooze
