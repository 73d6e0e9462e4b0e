#pragma once

#include "core/id_pool.h"
#include "crawl/navigation/planner.h"

namespace ooze::crawl {

/// A level's navigation meshes, one for each size of crawler, and its links.
class Navigation {
public:
    /// `now` is the world's count of steps.
    Navigation(const Level& level, const uint64_t& now) : level_(level), now_(now) {}

    /// One that is safe for this walker, and at most a little stricter than it needs.
    std::shared_ptr<Planner> planner_for(const Walker& walker, dvec3 near);
    /// Frees the meshes that no navigator holds.
    void drop_unused();

    OozeLinkId add_link(const OozeLinkDef& def);
    void remove_link(OozeLinkId id);

    /// A collider has come, gone, started or stopped within this box.
    void disturb(const Box<double>& box, uint32_t layers);
    /// Before the crawlers' turns in a step.
    void start_step(WorkBudget& budget);
    /// After their turns: goes on with searches, and builds tiles.
    void work(WorkBudget& budget);
    /// See ooze_world_build_navigation().
    void build_all(Threads& threads);

    size_t memory() const;
    void serialize(Archive& archive);
    /// By its number among these.
    void serialize_planner(Archive& archive, std::shared_ptr<Planner>& planner) const;

private:
    void follow_colliders(NavMesh& mesh) const;
    /// Hands the links to the planners, if they have changed.
    void update_links();
    Vector<Link> one_way_links() const;

    const Level& level_;
    const uint64_t& now_;
    Vector<std::shared_ptr<Planner>> planners_;
    Vector<OozeLinkDef> links_;
    IdPool<OozeLinkId> link_ids_{"link"};
    bool have_links_changed_ = false;
};

} // namespace ooze::crawl
