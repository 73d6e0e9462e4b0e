#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "core/containers.h"
#include "core/error.h"
#include "core/gaps.h"

namespace ooze {

/// Generational ids for the items of a list that keeps its order. An erased item leaves a gap until take_gaps().
template <class Id>
class IdPool {
public:
    explicit IdPool(const char* noun) : noun_(noun) {}

    /// Names the item that was just appended.
    Id append() {
        if (free_.empty()) {
            free_.push_back(uint32_t(slots_.size()));
            slots_.push_back({});
        }
        const uint32_t index = free_.back();
        free_.pop_back();
        slots_[index].place = places_++;
        return {index, slots_[index].generation};
    }

    /// Of the id that append() will return.
    uint32_t next_index() const { return free_.empty() ? uint32_t(slots_.size()) : free_.back(); }

    bool has(Id id) const {
        return id.index < slots_.size() && slots_[id.index].generation == id.generation && slots_[id.index].place >= 0;
    }

    int place_of(Id id) const {
        if (!has(id)) {
            throw Error(OOZE_STALE_ID, std::string("this world has no such ") + noun_ + "; was it destroyed?");
        }
        return slots_[id.index].place;
    }

    /// Returns the place that is now a gap.
    int erase(Id id) {
        gaps_.push_back(place_of(id));
        slots_[id.index] = {id.generation + 1, -1};
        free_.push_back(id.index);
        return gaps_.back();
    }

    /// Of items, without the gaps.
    int count() const { return places_ - int(gaps_.size()); }
    bool has_gaps() const { return !gaps_.empty(); }
    /// Whether take_gaps() now costs only a constant for each erasure.
    bool is_mostly_gaps() const { return gaps_.size() > slots_.size() / 2; }

    /// Numbers the items as they will be once the caller has closed these gaps.
    Gaps take_gaps() {
        Vector<bool> is_gap(places_);
        for (const int place : gaps_) is_gap[place] = true;
        places_ = count();
        gaps_ = {};
        Gaps gaps(is_gap);
        for (Slot& slot : slots_) {
            if (slot.place >= 0) slot.place = gaps.new_place(slot.place);
        }
        return gaps;
    }

    /// Expects no gaps.
    void serialize(auto& archive) {
        archive(slots_, free_, places_);
        archive.expect(size_t(places_) <= slots_.size() &&
                       std::ranges::all_of(slots_, [&](const Slot& slot) { return slot.place < places_; }));
    }

private:
    struct Slot {
        uint32_t generation = 1;
        int place = -1;

        void serialize(auto& archive) { archive(generation, place); }
    };

    const char* noun_;
    Vector<Slot> slots_;
    Vector<uint32_t> free_;
    Vector<int> gaps_;
    int places_ = 0;
};

} // namespace ooze
