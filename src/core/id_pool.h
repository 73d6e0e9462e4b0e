#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "core/error.h"

namespace ooze {

/// Generational ids for the items of a list that keeps its order and has no holes.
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
        slots_[index].place = count_++;
        return {index, slots_[index].generation};
    }

    bool has(Id id) const {
        return id.index < slots_.size() && slots_[id.index].generation == id.generation && slots_[id.index].place >= 0;
    }

    int place_of(Id id) const {
        if (!has(id)) {
            throw Error(OOZE_STALE_ID, std::string("this world has no such ") + noun_ + "; was it destroyed?");
        }
        return slots_[id.index].place;
    }

    /// Forgets an item, and moves the later ones up.
    void erase(Id id) {
        const int place = place_of(id);
        for (Slot& slot : slots_) slot.place -= slot.place > place ? 1 : 0;
        slots_[id.index] = {id.generation + 1, -1};
        free_.push_back(id.index);
        --count_;
    }

    void visit(auto& archive) { archive(slots_, free_, count_); }

private:
    struct Slot {
        uint32_t generation = 1;
        int place = -1;

        void visit(auto& archive) { archive(generation, place); }
    };

    const char* noun_;
    std::vector<Slot> slots_;
    std::vector<uint32_t> free_;
    int count_ = 0;
};

} // namespace ooze
