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

    /// Returns an id for the item that was just appended to the list.
    Id append() {
        if (free_slots_.empty()) {
            free_slots_.push_back(uint32_t(slots_.size()));
            slots_.push_back({});
        }
        const uint32_t index = free_slots_.back();
        free_slots_.pop_back();
        slots_[index].dense_index = dense_count_++;
        return {index, slots_[index].generation};
    }

    /// The slot index of the id that append() will return next.
    uint32_t next_index() const { return free_slots_.empty() ? uint32_t(slots_.size()) : free_slots_.back(); }

    bool has(Id id) const {
        return id.index < slots_.size() && slots_[id.index].generation == id.generation &&
               slots_[id.index].dense_index >= 0;
    }

    int dense_index_of(Id id) const {
        if (!has(id)) {
            throw Error(OOZE_STALE_ID, std::string("this world has no such ") + noun_ +
                                           "; it was destroyed, or belongs to another world");
        }
        return slots_[id.index].dense_index;
    }

    /// Returns the item's index in the list, which is now a gap.
    int erase(Id id) {
        erased_indices_.push_back(dense_index_of(id));
        slots_[id.index] = {id.generation + 1, -1};
        free_slots_.push_back(id.index);
        return erased_indices_.back();
    }

    /// The number of live items.
    int count() const { return dense_count_ - int(erased_indices_.size()); }
    bool has_gaps() const { return !erased_indices_.empty(); }
    /// Whether take_gaps() now costs only a constant for each erasure.
    bool is_mostly_gaps() const { return erased_indices_.size() > slots_.size() / 2; }

    /// Returns the gaps, and renumbers the items as they will be once the caller has closed those gaps.
    Gaps take_gaps() {
        Vector<bool> is_gap(dense_count_);
        for (const int dense_index : erased_indices_) is_gap[dense_index] = true;
        dense_count_ = count();
        erased_indices_ = {};
        Gaps gaps(is_gap);
        for (Slot& slot : slots_) {
            if (slot.dense_index >= 0) slot.dense_index = gaps.new_index(slot.dense_index);
        }
        return gaps;
    }

    /// Expects no gaps.
    void serialize(auto& archive) {
        archive.streams("slots", slots_);
        archive("free", free_slots_);
        archive("count", dense_count_);
        if (!archive.is_loading()) return;
        const auto is_free = [&](uint32_t index) { return index < slots_.size() && slots_[index].dense_index < 0; };
        archive.expect(size_t(dense_count_) + free_slots_.size() == slots_.size() && dense_count_ >= 0 &&
                       std::ranges::all_of(free_slots_, is_free) &&
                       std::ranges::all_of(slots_, [&](const Slot& slot) { return slot.dense_index < dense_count_; }));
    }

    /// For checking a snapshot: whether `id` names the item at this place.
    bool is_at(Id id, size_t dense_index) const {
        return has(id) && size_t(slots_[id.index].dense_index) == dense_index;
    }

private:
    struct Slot {
        uint32_t generation = 1;
        int dense_index = -1;

        void serialize(auto& archive) {
            archive("generation", generation);
            archive("place", dense_index);
        }
    };

    const char* noun_;
    Vector<Slot> slots_;
    Vector<uint32_t> free_slots_;
    Vector<int> erased_indices_;
    int dense_count_ = 0;
};

} // namespace ooze
