#pragma once

#include "world/bodies/colliders.h"
#include "world/bodies/crawlers.h"
#include "world/bodies/softs.h"
#include "world/bodies/sprites.h"

namespace ooze {

/// Watches each step for what a game would want to hear of.
class EventDetector {
public:
    struct Cast {
        const Probes& probes;
        Colliders& colliders;
        Goos& goos;
        Softs& softs;
        Crawlers& crawlers;
        Sprites& sprites;
    };

    explicit EventDetector(const Cast& cast) : cast_(cast) {}

    void clear() { events_.clear(); }
    void add(const OozeEvent& event) { events_.push_back(event); }
    /// Before each step.
    void note_velocities();
    /// After the step with this number, from 1.
    void watch(uint64_t step);
    const Vector<OozeEvent>& events() const { return events_; }

    void serialize(Archive& archive) { archive(goo_tracks_, soft_tracks_, prop_tracks_, step_, next_pair_); }

private:
    /// What is remembered of a body that touches things.
    struct Track {
        uint32_t generation = 0;
        std::array<dvec3, 4> velocities{}; ///< before the step that is being watched, and before earlier ones
        uint64_t last_stood = 0;           ///< the step
        Vector<std::pair<OozeBody, uint64_t>> touched; ///< each with the last step in which it was

        /// Null if it has not touched that lately.
        uint64_t* last_touch_of(const OozeBody& other, uint64_t step);
        /// For a step in which one touch, or all of them, went unwatched.
        void keep_touch(const OozeBody& other, uint64_t step);
        void keep_touches();
        void serialize(Archive& archive) { archive(generation, velocities, last_stood, touched); }
    };
    /// One side of a touch. The mass is 0 for what cannot be moved.
    struct Party {
        OozeBody name;
        dvec3 velocity;
        double mass, radius;
    };

    Track& track_of(const OozeBody& body);
    Party party_of(const OozeBody& body, dvec3 point, int steps_ago);
    /// The normal points to `body`. All but goo is taken at the speed that it had `steps_ago`.
    void touch(OozeBody body, OozeBody other, dvec3 point, vec3 normal, int steps_ago = 0);
    void watch_goos();
    void watch_goo_pairs();
    void watch_bubbles(int goo);
    void watch_softs();
    void watch_crawlers();
    void watch_sprites();

    Cast cast_;
    uint64_t step_ = 0, next_pair_ = 0;
    Vector<Track> goo_tracks_, soft_tracks_, prop_tracks_; ///< by the indices of their ids
    ScratchPool scratch_;
    Vector<OozeEvent> events_;
};

} // namespace ooze
