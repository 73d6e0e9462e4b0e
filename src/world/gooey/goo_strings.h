#pragma once

#include "goo/strings/rings.h"
#include "world/gooey/stains.h"

namespace ooze {

/// What holds one end of a string: a point of a goo's surface, a point of a collider, or nothing.
struct StringEnd {
    enum Kind { kFree, kOnGoo, kOnCollider };

    int kind = kFree;
    OozeGooId goo{};
    ColliderPoint place; ///< in the collider's frame; or in the world's, on the goo as the host last saw that goo
    dvec3 slip{0};       ///< the velocity of the goo's surface relative to the goo's centre

    void serialize(Archive& archive) {
        archive("kind", kind);
        archive("goo", goo);
        archive("place", place);
        archive("slip", slip);
    }
};

/// Steps every string of goo. A string borrows its volume from one goo, whose surface is drawn in by as much, and hands
/// that volume back as it thins and ends. The goo's particles are not touched.
class GooStrings {
public:
    GooStrings(const WetSpots& wet_spots, const Probes& probes, HostColliders& colliders, GooBodies& goos,
               Stains& stains, uint32_t seed)
        : wet_spots_(wet_spots), probes_(probes), colliders_(colliders), goos_(goos), stains_(stains), random_(seed) {}

    /// Starts a string of a goo, unless the goo has too many. `radius` is in cells. See GooString::step() for `feed`.
    void add(int goo, const std::array<StringEnd, 2>& ends, double radius, double feed);
    /// Whether a string passes between these points, to within a distance.
    bool joins(const std::array<dvec3, 2>& points, double within) const;
    void transfer(OozeGooId from, OozeGooId to);
    /// Call after the bodies and the level have stepped.
    void step();

    /// The volume that a goo has lent to its strings.
    double volume_of(OozeGooId goo) const;
    /// The surfaces of a goo's strings, as they were `lead` seconds ago.
    Vector<StringRing> rings_of(OozeGooId goo, double lead) const;
    void serialize(Archive& archive);

private:
    struct Entry {
        OozeGooId owner{};
        std::array<StringEnd, 2> ends;
        GooString string;
        double age = 0;
        double feed = 0;
        double flare = 0; ///< see StringRoot

        /// Whether the string joins two parts of one body.
        bool is_neck() const {
            return ends[0].kind == StringEnd::kOnGoo && is_same(name_of(ends[0].goo), name_of(ends[1].goo));
        }
        void serialize(Archive& archive);
    };

    /// Where an end is now, or nothing if it is free.
    std::optional<dvec3> position_of(const StringEnd& end) const;
    /// Moves an end with its goo's surface, or frees the end if what held it is gone.
    void follow(StringEnd& end, dvec3 toward);
    void pull_ends(const Entry& entry, const std::array<dvec3, 2>& impulses);
    void collide(Entry& entry, int goo);
    /// Whether a thicker string runs alongside all of this one.
    bool is_doubled(const Entry& entry, double cell_size) const;
    /// Returns false once the string has ended.
    bool retract(Entry& entry, int goo);
    void advance(Entry& entry, Vector<Entry>& born);
    bool is_inside(int goo, dvec3 point) const;
    std::span<const Entry> owned_by(OozeGooId goo) const {
        const auto key = std::bit_cast<uint64_t>(goo);
        return {std::ranges::lower_bound(entries_, key, {}, key_of),
                std::ranges::upper_bound(entries_, key, {}, key_of)};
    }
    static uint64_t key_of(const Entry& entry) { return std::bit_cast<uint64_t>(entry.owner); }
    void insert(Entry entry);

    const WetSpots& wet_spots_;
    const Probes& probes_;
    HostColliders& colliders_;
    GooBodies& goos_;
    Stains& stains_;
    Random random_;
    Vector<Entry> entries_; ///< sorted by owner
};

} // namespace ooze
