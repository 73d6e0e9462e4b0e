#include "crawl/navigation/mesh_navigation.h"

#include <algorithm>
#include <bit>

#include "crawl/navigation/mesh_navigator.h"

namespace ooze::crawl {
namespace {

bool is_suitable(const NavAgent& built, const NavAgent& agent) {
    const auto is_near_above = [](double value, double min_value) {
        return value >= min_value && value <= 1.2 * min_value;
    };
    return is_near_above(built.radius, agent.radius) && is_near_above(built.height, agent.height) &&
           is_near_above(agent.step_height, built.step_height) && built.max_slope == agent.max_slope &&
           built.mask == agent.mask;
}

} // namespace

std::unique_ptr<Navigation> Navigation::create(const Level& level, const uint64_t& now) {
    return std::make_unique<MeshNavigation>(level, now);
}

std::unique_ptr<Navigator> MeshNavigation::make_navigator(const NavAgent& agent, std::optional<dvec3> near,
                                                          const LevelProbe& probe, uint32_t owner) {
    return std::make_unique<MeshNavigator>(*this, near ? planner_for(agent, *near) : nullptr, probe, owner);
}

std::shared_ptr<PathPlanner> MeshNavigation::planner_for(const NavAgent& agent, dvec3 near) {
    constexpr double kMaxCellsFromOrigin = 4e4; // cells from a mesh's origin, beyond which its floats are too coarse
    for (const std::shared_ptr<PathPlanner>& planner : planners_) {
        if (is_suitable(planner->mesh.agent(), agent) &&
            length(planner->mesh.to_local(near)) < kMaxCellsFromOrigin * agent.cell())
            return planner;
    }
    update_links();
    planners_.push_back(std::make_shared<PathPlanner>(agent, level_, now_, near));
    planners_.back()->set_links(one_way_links());
    return planners_.back();
}

void MeshNavigation::drop_unused() {
    std::erase_if(planners_, [](const auto& planner) { return planner.use_count() == 1; });
}

Vector<NavLink> MeshNavigation::one_way_links() const {
    Vector<NavLink> links;
    for (const OozeLinkDef& link : links_) {
        links.push_back({load3(link.from), load3(link.to), link.width});
        if (link.both_ways != 0) links.push_back({load3(link.to), load3(link.from), link.width});
    }
    return links;
}

OozeLinkId MeshNavigation::add_link(const OozeLinkDef& def) {
    if (load3(def.from) == load3(def.to)) throw Error(OOZE_BAD_ARGUMENT, "a link's to must differ from its from", "to");
    links_.push_back(def);
    have_links_changed_ = true;
    return link_ids_.append();
}

void MeshNavigation::remove_link(OozeLinkId id) {
    link_ids_.erase(id);
    have_links_changed_ = true;
    if (link_ids_.is_mostly_gaps()) link_ids_.take_gaps().close(links_);
}

void MeshNavigation::update_links() {
    if (!std::exchange(have_links_changed_, false)) return;
    link_ids_.take_gaps().close(links_);
    for (const auto& planner : planners_) planner->set_links(one_way_links());
}

void MeshNavigation::disturb(const Box<double>& box, uint32_t layers) {
    for (const auto& planner : planners_) {
        if ((planner->mesh.agent().mask & layers) != 0) planner->mesh.disturb(box, true);
    }
}

// A moving collider marks the tiles around it stale each time it has moved by one to two cells. Periods are powers of
// two, so a collider that slows down skips no update.
void MeshNavigation::follow_colliders(NavMesh& mesh) const {
    constexpr double kCells = 2;
    constexpr double kShortestPeriod = 2; // steps
    constexpr double kLongestPeriod = 1024;
    for (const int number : level_.moving()) {
        const Collider& collider = level_.all()[number];
        if ((collider.layers.own & mesh.agent().mask) == 0) continue;
        const double move = collider.top_speed() * kStep;
        const uint64_t period =
            std::bit_floor(uint64_t(clamp(kCells * mesh.agent().cell() / move, kShortestPeriod, kLongestPeriod)));
        if ((now_ + collider.name.as.collider.index) % period == 0)
            mesh.disturb(collider.loose_bounds().grown(move * double(period)), false);
    }
}

void MeshNavigation::start_step(WorkBudget& budget) {
    update_links();
    for (size_t i = 0; i < planners_.size(); ++i) {
        NavMesh& mesh = planners_[(now_ + i) % planners_.size()]->mesh;
        follow_colliders(mesh);
        mesh.start_step(budget);
    }
}

// The meshes take turns to go first, as do searching and refreshing, so that none is starved of budget.
void MeshNavigation::work(WorkBudget& budget) {
    const auto for_each_planner = [&](const auto& work) {
        for (size_t i = 0; i < planners_.size(); ++i) work(*planners_[(now_ / 2 + i) % planners_.size()]);
    };
    const auto refresh = [&](PathPlanner& planner) { planner.mesh.refresh(budget); };
    if (now_ % 2 == 0) for_each_planner(refresh);
    for_each_planner([&](PathPlanner& planner) { planner.advance(budget); });
    if (now_ % 2 != 0) for_each_planner(refresh);
    budget.spend_up_to(budget.left() / 2, [&](WorkBudget& spare) {
        for_each_planner([&](PathPlanner& planner) { planner.mesh.prebuild(spare); });
    });
}

void MeshNavigation::build_all(Threads& threads) {
    for (const auto& planner : planners_) planner->mesh.build_all(threads);
}

uint64_t MeshNavigation::cache_layout() {
    return layout_hash<DT_NAVMESH_VERSION * 1000 + 1, PathPlanner::Request, NearestPolygons, SearchTree::Node,
                       SnappedNavLink, Collider>();
}

void MeshNavigation::serialize(Archive& archive, void (*serialize_link)(Archive&, OozeLinkDef&)) {
    update_links();
    archive.each("links", links_, [&](OozeLinkDef& link) { serialize_link(archive, link); });
    archive("link_ids", link_ids_);
    archive.expect(size_t(link_ids_.count()) == links_.size());
    archive.cache("meshes", cache_layout(), [&] {
        archive.list("planners", planners_, [&](const std::shared_ptr<PathPlanner>* saved) {
            const NavAgent agent = archive.pass("agent", saved != nullptr ? (*saved)->mesh.agent() : NavAgent{});
            archive.expect(agent.is_valid());
            if (saved == nullptr) planners_.push_back(std::make_shared<PathPlanner>(agent, level_, now_, dvec3(0)));
            (saved != nullptr ? *saved : planners_.back())->serialize(archive);
        });
    });
}

bool MeshNavigation::serialize_planner(Archive& archive, std::shared_ptr<PathPlanner>& planner) const {
    const auto number = archive.pass<uint64_t>("planner", std::ranges::find(planners_, planner) - planners_.begin());
    if (number >= planners_.size()) return false;
    planner = planners_[number];
    return true;
}

size_t MeshNavigation::memory() const {
    size_t bytes = 0;
    for (const auto& planner : planners_) bytes += planner->memory();
    return bytes;
}

} // namespace ooze::crawl
