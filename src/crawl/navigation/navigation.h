#pragma once

#include "core/id_pool.h"
#include "crawl/navigation/path_planner.h"

namespace ooze::crawl {

/// A level's navigation meshes, one for each size of crawler, and its links.
class Navigation {
public:
    /// `now` is the world's step count.
    Navigation(const Level& level, const uint64_t& now) : level_(level), now_(now) {}

    /// Finds or creates a planner whose mesh is safe for the agent, and at most slightly stricter than needed.
    std::shared_ptr<PathPlanner> planner_for(const NavAgent& agent, dvec3 near);
    /// Frees the meshes that no navigator holds.
    void drop_unused();

    OozeLinkId add_link(const OozeLinkDef& def);
    void remove_link(OozeLinkId id);

    /// Call when a collider has appeared, vanished, started or stopped within the box.
    void disturb(const Box<double>& box, uint32_t layers);
    /// Call in each step before the crawlers move.
    void start_step(WorkBudget& budget);
    /// Call in each step after the crawlers move. Continues searches and builds tiles.
    void work(WorkBudget& budget);
    /// See ooze_world_build_navigation().
    void build_all(Threads& threads);

    size_t memory() const;
    void serialize(Archive& archive, void (*serialize_link)(Archive&, OozeLinkDef&));
    /// Names a planner by its number. False if that planner was not loaded, since the meshes' cache was not usable.
    bool serialize_planner(Archive& archive, std::shared_ptr<PathPlanner>& planner) const;
    /// Guards the meshes, and the routes over them.
    static uint64_t cache_layout();

private:
    void follow_colliders(NavMesh& mesh) const;
    /// Passes the links to the planners, if the links have changed.
    void update_links();
    Vector<NavLink> one_way_links() const;

    const Level& level_;
    const uint64_t& now_;
    Vector<std::shared_ptr<PathPlanner>> planners_;
    Vector<OozeLinkDef> links_;
    IdPool<OozeLinkId> link_ids_{"link"};
    bool have_links_changed_ = false;
};

} // namespace ooze::crawl
