#include "level/level.h"

#include <algorithm>

namespace godot {
namespace {

constexpr float kNear = 1; // m from slime
constexpr uint64_t kTicksPerNearReview = 4;
constexpr uint64_t kTicksPerFarLook = 16;
constexpr uint64_t kFarReviewsPerTick = 4;

} // namespace

void Level::add(const Value& node) {
    if (may_be_solid(node)) {
        solids_.try_emplace(node.id(), world_, node);
        doubted_.push_back(node.id());
    }
}

void Level::doubt(ObjectId node) {
    if (solids_.contains(node)) doubted_.push_back(node);
}

void Level::settle() {
    std::ranges::sort(doubted_);
    doubted_.erase(std::unique(doubted_.begin(), doubted_.end()), doubted_.end());
    for (const ObjectId node : std::exchange(doubted_, {})) {
        if (const auto found = solids_.find(node); found != solids_.end()) revision_ += int(found->second.review());
    }
}

void Level::follow(std::span<const Aabb> slimes, double seconds) {
    const uint64_t ticks_per_far_review = std::max(kTicksPerFarLook, solids_.size() / kFarReviewsPerTick);
    rigid_.clear();
    for (uint64_t turn = ++ticks_; auto& entry : solids_) {
        Solid& solid = entry.second;
        ++turn;
        const Aabb reach = solid.bounds().grown(kNear);
        const bool is_near =
            solid.exists() && std::ranges::any_of(slimes, [&](const Aabb& slime) { return slime.touches(reach); });
        const uint64_t period = !is_near                    ? ticks_per_far_review
                                : solid.is_slow_to_review() ? kTicksPerFarLook
                                                            : kTicksPerNearReview;
        if (solid.is_stale || turn % period == 0) revision_ += int(solid.review());
        if (!solid.exists()) continue;
        // What is thrown may come from afar within a few ticks.
        if (is_near || solid.is_rigid() || turn % kTicksPerFarLook == 0) {
            guarded([&] { solid.follow(is_near || solid.is_rigid() ? seconds : 0); });
        }
        if (solid.is_rigid()) rigid_.push_back(entry.first);
    }
}

void Level::push_back() {
    for (const ObjectId node : rigid_) {
        if (const auto found = solids_.find(node); found != solids_.end() && found->second.is_rigid())
            found->second.push_back();
    }
}

Value Level::node_of(OozeColliderId collider) const {
    for (const auto& [node, solid] : solids_) {
        if (solid.exists() && solid.collider().index == collider.index &&
            solid.collider().generation == collider.generation)
            return solid.node();
    }
    return {};
}

OozeColliderId Level::collider_of(ObjectId node) const {
    const auto found = solids_.find(node);
    return found != solids_.end() ? found->second.collider() : OozeColliderId{};
}

int Level::collider_count() const {
    return int(std::ranges::count_if(solids_, [](const auto& entry) { return entry.second.exists(); }));
}

} // namespace godot
