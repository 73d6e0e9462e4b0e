#pragma once

#include "world/bodies/goo_bodies.h"
#include "world/gooey/item_list.h"

namespace ooze {

/// Removes the goo that is in a drain, that has outlived its `lifetime`, or that exceeds its body's `max_volume`.
class Drains {
public:
    Drains(GooBodies& goos, const Level& level) : goos_(goos), level_(level) {}

    OozeDrainId add(const OozeDrainDef& def) { return drains_.add({def}); }
    void remove(OozeDrainId id) { drains_.remove(id); }
    /// Call between GooBodies::edit() and GooBodies::step(). `step` counts the world's steps.
    void step(uint64_t step);
    void serialize(Archive& archive) { drains_.serialize(archive); }

private:
    struct Drain {
        OozeDrainDef def{};

        void serialize(Archive& archive);
    };

    void drain(int index, uint64_t step);

    GooBodies& goos_;
    const Level& level_;
    ItemList<OozeDrainId, Drain> drains_{"drain"};
};

} // namespace ooze
