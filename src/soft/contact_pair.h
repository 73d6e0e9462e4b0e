#pragma once

#include "soft/body.h"

namespace ooze::soft {

/// Two bodies that are near each other. It lasts from step to step, so that friction keeps its hold.
class ContactPair {
public:
    explicit ContactPair(int other_body = 0) : other(other_body) {}

    /// Makes sure of its contacts for the next `seconds`, in which a body may fall by `fall` metres.
    void foresee(Body& first, Body& second, float seconds, float fall, NarrowPhase& finder);
    /// `substep` is in seconds.
    void solve(float substep) {
        if (!contacts_.empty()) soft::solve(contacts_, relief_speed_ * substep, std::exchange(looks_again_, false));
    }

    bool may_touch() const { return !contacts_.empty(); }
    bool touches() const { return touch() != nullptr; }
    /// One of the contacts that do, or null.
    const Contact* touch() const;
    /// But for `other`.
    void serialize(Archive& archive, Body& first, Body& second);
    size_t memory() const { return sizeof(ContactPair) + contacts_.capacity() * sizeof(Contact); }

    int other;      ///< the number of the second body; the first holds the bond
    int color = -1; ///< see Shift

private:
    Vector<Contact> contacts_;
    vec3 shift_{0};
    float reach_left_ = -1, relief_speed_ = 0;
    bool looks_again_ = true;
};

} // namespace ooze::soft
