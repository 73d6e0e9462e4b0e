#pragma once

#include <hwy/cache_control.h>

#include "soft/soft_body.h"

namespace ooze::soft {

/// The contacts of two bodies that are near each other. The pair persists between steps, so that static friction holds.
class ContactPair {
public:
    explicit ContactPair(int other_body = 0) : other(other_body) {}

    /// Finds the contacts for the next `seconds`, in which a body may fall by `fall` metres.
    void update_contacts(SoftBody& first, SoftBody& second, float seconds, float fall, NarrowPhase& narrow_phase);
    /// `substep` is in seconds.
    void solve(const ContactKernels& kernels, float substep, const SubstepMove& first, const SubstepMove& second) {
        // Other contacts move the points after these moves were measured.
        constexpr float kSafety = 1.25f;
        travel_ += kSafety * (distance(first.mean, second.mean) + first.spread + second.spread);
        if (travel_ < idle_until_) return;
        idle_until_ = kernels.solve_slow(contacts_, depenetration_speed_ * substep, travel_);
    }

    /// Starts to fetch the contacts into the cache.
    void prefetch() const {
        constexpr size_t kLine = 64, kMaxBytes = 8 * kLine;
        const std::span bytes = std::as_bytes(std::span(contacts_));
        for (size_t i = 0; i < min(bytes.size(), kMaxBytes); i += kLine) hwy::Prefetch(&bytes[i]);
    }

    bool may_touch() const { return !contacts_.empty(); }
    bool touches() const { return touch() != nullptr; }
    /// One of the touching contacts, or null.
    const FeatureContact* touch() const;
    /// Covers everything except `other`.
    void serialize(Archive& archive, SoftBody& first, SoftBody& second);
    /// Guards the contacts in a snapshot.
    static uint64_t cache_layout();
    size_t memory() const { return sizeof(ContactPair) + contacts_.capacity() * sizeof(FeatureContact); }

    int other;      ///< index of the second body; the first body owns the pair
    int color = -1; ///< graph colour; see IslandBatch

private:
    Vector<FeatureContact> contacts_;
    vec3 shift_{0};
    float reach_left_ = -1; ///< metres that the bodies may still approach before a new contact search
    float depenetration_speed_ = 0;
    float travel_ = 0, idle_until_ = 0; ///< see ContactKernels::solve_slow
};

} // namespace ooze::soft
