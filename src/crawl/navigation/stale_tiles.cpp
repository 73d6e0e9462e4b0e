#include "crawl/navigation/stale_tiles.h"

#include <algorithm>

namespace ooze::crawl {

bool StaleTiles::was_rebuilt_within(ivec2 tile, uint64_t steps) const {
    const auto rebuilt = rebuilt_at_.find(key_of(tile));
    return rebuilt != rebuilt_at_.end() && now_ <= rebuilt->second + steps;
}

void StaleTiles::add(ivec2 tile, const Box<float>& changed, bool is_sudden) {
    // A collider that is teleported in every frame counts as being in steady motion.
    constexpr uint64_t kSteadySteps = 10;
    Change& change = changes_.try_emplace(key_of(tile), Change{.since = now_}).first->second;
    change.box.include(changed);
    if (!is_sudden) return;
    const auto [last, is_first] = last_sudden_at_.try_emplace(key_of(tile), now_);
    const uint64_t steps_since = now_ - std::exchange(last->second, now_);
    change.is_sudden = change.is_sudden || is_first || steps_since > kSteadySteps;
}

void StaleTiles::note_started(ivec2 tile) {
    if (const auto change = changes_.extract(key_of(tile))) building_ = {tile, change.mapped()};
}

bool StaleTiles::note_built(ivec2 tile, bool is_rebuilt) {
    if (is_rebuilt) rebuilt_at_[key_of(tile)] = now_;
    return std::exchange(building_, {}).value_or(Build{}).change.is_sudden;
}

void StaleTiles::forget(ivec2 tile) {
    changes_.erase(key_of(tile));
    rebuilt_at_.erase(key_of(tile));
    last_sudden_at_.erase(key_of(tile));
}

bool StaleTiles::is_current(const TileRange& range, const Box<float>& box, bool ignores_motion) {
    const auto matters = [&](const Change& change) {
        return (change.is_sudden || !ignores_motion) && change.box.overlaps(box);
    };
    // A tile that changes constantly is never fresher than this many steps.
    constexpr uint64_t kFreshSteps = 2;
    bool is_current = true;
    range.for_each([&](ivec2 tile) {
        if (!has(tile) || was_rebuilt_within(tile, kFreshSteps)) return;
        const auto change = changes_.find(key_of(tile));
        const bool is_changed = change != changes_.end() && matters(change->second);
        if (is_changed && !is_building(tile)) change->second.is_awaited = true;
        if (is_changed || (is_building(tile) && matters(building_->change))) is_current = false;
    });
    return is_current;
}

bool StaleTiles::has_sudden_change() const {
    return (building_ && building_->change.is_sudden) ||
           std::ranges::any_of(changes_, [](const auto& entry) { return entry.second.is_sudden; });
}

// Urgency grows with waiting time, so that no tile is starved.
std::optional<ivec2> StaleTiles::most_urgent(WorkBudget& budget) const {
    if (changes_.empty()) return {};
    budget.spend(10 * changes_.size());
    const auto urgency_of = [&](const auto& entry) {
        const Change& change = entry.second;
        return (now_ - change.since + 10) * (change.is_awaited ? 100 : change.is_sudden ? 30 : 1);
    };
    return tile_of(std::ranges::max_element(changes_, {}, urgency_of)->first);
}

Vector<ivec2> StaleTiles::tiles() const {
    Vector<ivec2> all;
    all.reserve(changes_.size());
    for (const auto& [key, change] : changes_) all.push_back(tile_of(key));
    return all;
}

} // namespace ooze::crawl
