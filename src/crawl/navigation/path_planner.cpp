#include "crawl/navigation/path_planner.h"

namespace ooze::crawl {

void PathPlanner::set_links(Vector<NavLink> links) {
    links_.assign(std::move(links), mesh);
    ++link_revision_;
}

PathPlanner::Request* PathPlanner::find(uint32_t owner) {
    const auto found = requests_.find(owner);
    return found != requests_.end() ? &found->second : nullptr;
}

void PathPlanner::keep(uint32_t owner, Request request, bool is_urgent) {
    // Searches share the budget, so each extra search delays all the others.
    constexpr int kMaxUrgentSearches = 32;
    constexpr int kMaxOtherSearches = 4;
    if (unfinished_ >= (is_urgent ? kMaxUrgentSearches : kMaxOtherSearches)) return;
    requests_[owner] = std::move(request);
    ++unfinished_;
}

void PathPlanner::advance(WorkBudget& budget) {
    auto entry = requests_.lower_bound(next_owner_);
    unfinished_ = 0;
    for (size_t i = 0; i < requests_.size(); ++i, ++entry) {
        if (entry == requests_.end()) entry = requests_.begin();
        PathSearch& search = entry->second.search;
        if (!search.is_finished() && !budget.is_spent()) next_owner_ = entry->first + 1;
        unfinished_ += search.advance(mesh, links_, budget) ? 0 : 1;
    }
}

size_t PathPlanner::memory() const {
    size_t bytes = mesh.memory();
    for (const auto& [owner, request] : requests_) bytes += sizeof request + request.search.memory();
    return bytes;
}

void PathPlanner::serialize(Archive& archive) {
    archive("mesh", mesh);
    archive("requests", requests_);
    archive("next_owner", next_owner_);
    archive("unfinished", unfinished_);
    archive("link_changes", link_revision_);
    Vector<NavLink> links = archive.pass("links", links_.all());
    if (archive.is_loading()) links_.assign(std::move(links), mesh);
}

} // namespace ooze::crawl
