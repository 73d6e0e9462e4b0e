#pragma once

#include "world/bodies/crawler_bodies.h"
#include "world/bodies/host_colliders.h"
#include "world/bodies/soft_bodies.h"
#include "world/bodies/sprite_bodies.h"

namespace ooze {

/// Detects the events of each step: touches, landings, strides and popped bubbles.
class EventDetector {
public:
    struct Sources {
        const Probes& probes;
        HostColliders& colliders;
        GooBodies& goos;
        SoftBodies& softs;
        CrawlerBodies& crawlers;
        SpriteBodies& sprites;
    };

    explicit EventDetector(const Sources& cast) : sources_(cast) {}

    void clear() { events_.clear(); }
    void add(const OozeEvent& event) { events_.push_back(event); }
    /// Call before each step.
    void record_velocities();
    /// Call after each step. Steps are numbered from 1.
    void detect(uint64_t step);
    const Vector<OozeEvent>& events() const { return events_; }

    void serialize(Archive& archive) {
        archive("goos", goo_histories_);
        archive("softs", soft_histories_);
        archive("colliders", collider_histories_);
        archive("crawlers", crawler_histories_);
        archive("step", step_);
        archive("next_pair", next_pair_);
    }

private:
    /// The recent velocities and contacts of one body.
    struct BodyHistory {
        uint32_t generation = 0;
        std::array<dvec3, 4> velocities{};             ///< before the current step [0], and before earlier steps
        uint64_t last_stood = 0;                       ///< the last step in which the body stood on something
        Vector<std::pair<OozeBody, uint64_t>> touched; ///< each body touched, with the step of the last touch

        /// The step of the last touch of `other`, or null if there was no recent touch.
        uint64_t* last_touch_of(const OozeBody& other, uint64_t step);
        /// Extends one touch, or all touches, through a step in which they were not tested.
        void keep_touch(const OozeBody& other, uint64_t step);
        void keep_touches();
        void serialize(Archive& archive) {
            archive("generation", generation);
            archive("velocities", velocities);
            archive("last_grounded_step", last_stood);
            archive.streams("touched", touched);
        }
    };
    /// One of the two bodies in a touch. The mass is 0 for an immovable body.
    struct TouchingBody {
        OozeBody name;
        dvec3 velocity;
        double mass, radius;
    };

    BodyHistory& history_of(const OozeBody& body);
    TouchingBody touching_body_of(const OozeBody& body, dvec3 point, int steps_ago);
    /// `normal` points toward `body`. Bodies other than goo use their velocity from `steps_ago` steps earlier.
    void touch(OozeBody body, OozeBody other, dvec3 point, vec3 normal, int steps_ago = 0);
    void detect_goo_events();
    void detect_goo_pair_touches();
    void detect_bubble_pops(int goo);
    void detect_soft_touches();
    void collect_crawler_events();
    void detect_crawler_touches();
    void detect_sprite_landings();

    Sources sources_;
    uint64_t step_ = 0, next_pair_ = 0;
    Vector<BodyHistory> goo_histories_, soft_histories_, collider_histories_,
        crawler_histories_; ///< indexed by each id's index
    ScratchPool scratch_;
    Vector<OozeEvent> events_;
};

} // namespace ooze
