#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "core/containers.h"
#include "core/error.h"

namespace ooze {

/// Assets of one kind, by number. The host holds each until it releases it. One that is neither held nor used is freed,
/// and its number is handed out again. A free place holds `Asset{}`, for which is_free() is true.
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

    /// For a number that is in use, whether or not the host still holds it.
    const Asset& get(int number) const {
        if (place_of(number) >= assets_.size() || is_free(assets_[place_of(number)])) throw refusal(number);
        return assets_[place_of(number)];
    }
    /// For a number from the host.
    const Asset& get_held(int number) const {
        const Asset& asset = get(number);
        if (states_[place_of(number)].is_released) throw refusal(number);
        return asset;
    }
    /// With the free places.
    int size() const { return int(assets_.size()); }
    bool is_held(int number) const { return !states_[place_of(number)].is_released; }

    void release(int number) {
        get_held(number);
        states_[place_of(number)].is_released = true;
    }
    void mark_used(int number) {
        get(number);
        states_[place_of(number)].is_used = true;
    }
    /// Frees those that were released, and have not been marked since the last sweep.
    void sweep() {
        for (size_t place = 0; place < assets_.size(); ++place) {
            if (!std::exchange(states_[place].is_used, false) && states_[place].is_released) assets_[place] = Asset{};
        }
        while (!assets_.empty() && is_free(assets_.back())) assets_.pop_back();
        states_.resize(assets_.size());
        first_free_ = 0;
    }

    /// Calls visit(number, asset) for each.
    template <class Visit>
    void for_each(const Visit& visit) {
        for (size_t place = 0; place < assets_.size(); ++place) {
            if (!is_free(assets_[place])) visit(first_number_ + int(place), assets_[place]);
        }
    }

    /// Calls serialize_all(the assets). The host holds all that are loaded.
    void serialize_with(const auto& serialize_all) {
        serialize_all(assets_);
        states_.resize(assets_.size());
    }

private:
    struct State {
        bool is_released = false, is_used = false;
    };

    size_t place_of(int number) const { return size_t(int64_t(number) - first_number_); }
    Error refusal(int number) const {
        return {OOZE_BAD_ARGUMENT,
                fmt::format("{} is {} but must be one that was added and has not been released", noun_, number), noun_};
    }

    const char* noun_;
    int first_number_;
    Vector<Asset> assets_;
    Vector<State> states_;
    size_t first_free_ = 0; ///< no place before it is free
};

} // namespace ooze
