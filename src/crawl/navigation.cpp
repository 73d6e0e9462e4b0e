#include "crawl/navigation.h"

#include <algorithm>

namespace ooze::crawl {
namespace {

bool serves(const Walker& built, const Walker& walker) {
    const auto is_near_above = [](double value, double least) { return value >= least && value <= 1.2 * least; };
    return is_near_above(built.radius, walker.radius) && is_near_above(built.height, walker.height) &&
           is_near_above(walker.step_height, built.step_height) && built.max_slope == walker.max_slope &&
           built.mask == walker.mask;
}

} // namespace

std::shared_ptr<Search> Navigation::search_for(const Walker& walker, dvec3 near) {
    constexpr size_t kMostKept = 8;
    constexpr double kFurthest = 4e4; // cells from a mesh's origin, beyond which its floats are too coarse
    for (const std::shared_ptr<Search>& search : searches_) {
        if (serves(search->mesh.walker(), walker) && length(search->mesh.to_local(near)) < kFurthest * walker.cell())
            return search;
    }
    if (searches_.size() >= kMostKept)
        std::erase_if(searches_, [](const auto& search) { return search.use_count() == 1; });
    searches_.push_back(std::make_shared<Search>(walker, level_, near, threads_));
    searches_.back()->set_links(one_way_links());
    return searches_.back();
}

std::vector<Link> Navigation::one_way_links() const {
    std::vector<Link> links;
    for (const OozeLinkDef& link : links_) {
        links.push_back({load3(link.from), load3(link.to), link.width});
        if (link.both_ways != 0) links.push_back({load3(link.to), load3(link.from), link.width});
    }
    return links;
}

OozeLinkId Navigation::add_link(const OozeLinkDef& def) {
    if (load3(def.from) == load3(def.to)) throw Error(OOZE_BAD_ARGUMENT, "a link's to must differ from its from", "to");
    links_.push_back(def);
    for (const auto& search : searches_) search->set_links(one_way_links());
    return link_ids_.append();
}

void Navigation::remove_link(OozeLinkId id) {
    links_.erase(links_.begin() + link_ids_.place_of(id));
    link_ids_.erase(id);
    for (const auto& search : searches_) search->set_links(one_way_links());
}

void Navigation::disturb(const Box<double>& box, uint32_t layers) {
    for (const auto& search : searches_) {
        if ((search->mesh.walker().mask & layers) != 0) search->mesh.forget(box);
    }
}

void Navigation::follow_colliders() {
    constexpr int kStepsBetweenLooks = 15;
    if (searches_.empty() || steps_to_next_look_-- > 0) return;
    steps_to_next_look_ = kStepsBetweenLooks - 1;
    for (const Box<double>& box : std::exchange(moving_, {})) disturb(box, OOZE_ALL_LAYERS);
    uint32_t masks = 0;
    for (const auto& search : searches_) masks |= search->mesh.walker().mask;
    for (const Collider& collider : level_.all()) {
        if (!collider.moves() || (collider.layers.own & masks) == 0) continue;
        // A tile may be built at any time until the next look.
        const double speed =
            length(collider.velocity) + length(collider.spin) * length(abs(collider.offset) + collider.half_size);
        moving_.push_back(collider.rough_bounds().grown(speed * kStepsBetweenLooks * OOZE_STEP_SECONDS));
    }
}

void Navigation::visit(Archive& archive) {
    archive.list(searches_, [&](std::shared_ptr<Search>* saved) {
        const Walker walker = archive.pass(saved != nullptr ? (*saved)->mesh.walker() : Walker{});
        archive(saved != nullptr ? **saved
                                 : *searches_.emplace_back(std::make_shared<Search>(walker, level_, threads_)));
    });
    links_.resize(archive.count(links_.size()));
    for (OozeLinkDef& link : links_) archive.definition(link, offsetof(OozeLinkDef, from));
    archive(link_ids_, moving_, steps_to_next_look_);
}

void Navigation::visit_search(Archive& archive, std::shared_ptr<Search>& search) const {
    const auto number = archive.pass<uint64_t>(std::ranges::find(searches_, search) - searches_.begin());
    Archive::expect(number < searches_.size());
    search = searches_[number];
}

size_t Navigation::memory() const {
    size_t bytes = 0;
    for (const auto& search : searches_) bytes += search->mesh.memory();
    return bytes;
}

} // namespace ooze::crawl
