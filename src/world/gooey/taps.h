#pragma once

#include "world/bodies/goo_bodies.h"
#include "world/gooey/item_list.h"

namespace ooze {

struct Tap {
    OozeTapDef def{};
    bool is_open = true;
    double length = 0;   ///< metres of stream that have yet to become particles
    uint64_t poured = 0; ///< particles so far

    void serialize(Archive& archive);
};

/// Pours particles into bodies of goo.
class Taps {
public:
    Taps(GooBodies& goos, const Level& level) : goos_(goos), level_(level) {}

    OozeTapId add(const OozeTapDef& def);
    void remove(OozeTapId id) { taps_.remove(id); }
    Tap& operator[](OozeTapId id) { return taps_[id]; }
    void transfer(OozeGooId from, OozeGooId to);
    /// Call between GooBodies::edit() and GooBodies::step().
    void step();
    void serialize(Archive& archive) { taps_.serialize(archive); }

private:
    void pour(Tap& tap, int goo);

    GooBodies& goos_;
    const Level& level_;
    ItemList<OozeTapId, Tap> taps_{"tap"};
};

} // namespace ooze
