#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "core/containers.h"
#include "core/error.h"

namespace ooze {

/// Assets of one kind, by number. The host holds an asset until releasing it. An asset that is neither held nor used is
/// freed, and its number is reused. A free slot holds `Asset{}`, for which is_free() is true.
template <class Asset>
class AssetTable {
public:
    /// `noun` is also the name of the setting that takes a number.
    AssetTable(const char* noun, int first_number) : noun_(noun), first_number_(first_number) {}

    int add(Asset asset) {
        while (first_free_ < assets_.size() && !is_free(assets_[first_free_])) ++first_free_;
        if (first_free_ == assets_.size()) assets_.emplace_back();
        states_.resize(assets_.size());
        assets_[first_free_] = std::move(asset);
        states_[first_free_] = {};
        return first_number_ + int(first_free_);
    }

    /// Returns an asset that is still in use, even if the host has released it.
    const Asset& get(int number) const {
        if (slot_of(number) >= assets_.size() || is_free(assets_[slot_of(number)])) throw bad_number_error(number);
        return assets_[slot_of(number)];
    }
    /// Throws if the host has released the asset. Use for numbers that come from the host.
    const Asset& get_held(int number) const {
        const Asset& asset = get(number);
        if (states_[slot_of(number)].is_released) throw bad_number_error(number);
        return asset;
    }
    /// Counts free slots too.
    int size() const { return int(assets_.size()); }
    bool is_held(int number) const { return !states_[slot_of(number)].is_released; }

    void release(int number) {
        get_held(number);
        states_[slot_of(number)].is_released = true;
    }
    void mark_used(int number) {
        get(number);
        states_[slot_of(number)].is_used = true;
    }
    /// Frees the assets that were released and have not been marked as used since the last sweep.
    void sweep() {
        for (size_t slot = 0; slot < assets_.size(); ++slot) {
            if (!std::exchange(states_[slot].is_used, false) && states_[slot].is_released) assets_[slot] = Asset{};
        }
        while (!assets_.empty() && is_free(assets_.back())) assets_.pop_back();
        states_.resize(assets_.size());
        first_free_ = 0;
    }

    /// Calls visit(number, asset) for each asset.
    template <class Visit>
    void for_each(const Visit& visit) {
        for (size_t slot = 0; slot < assets_.size(); ++slot) {
            if (!is_free(assets_[slot])) visit(first_number_ + int(slot), assets_[slot]);
        }
    }

    void serialize(auto& archive) {
        Vector<int> released;
        for_each([&](int number, const Asset& /*asset*/) {
            if (!archive.is_loading() && !is_held(number)) released.push_back(number);
        });
        archive("assets", assets_);
        archive("released", released);
        if (!archive.is_loading()) return;
        states_.assign(assets_.size(), {});
        first_free_ = 0;
        for (const int number : released) release(number);
    }

private:
    struct State {
        bool is_released = false, is_used = false;
    };

    size_t slot_of(int number) const { return size_t(int64_t(number) - first_number_); }
    Error bad_number_error(int number) const {
        return {OOZE_BAD_ARGUMENT,
                fmt::format("{} is {} but must be one that was added and has not been released", noun_, number), noun_};
    }

    const char* noun_;
    int first_number_;
    Vector<Asset> assets_;
    Vector<State> states_;
    size_t first_free_ = 0; ///< no earlier slot is free
};

} // namespace ooze
