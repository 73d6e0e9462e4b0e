#pragma once

#include "core/id_pool.h"
#include "crawl/navigation/path_planner.h"

namespace ooze::crawl {

/// Navigation on Recast's tiled meshes.
class MeshNavigation final : public Navigation {
public:
    MeshNavigation(const Level& level, const uint64_t& now) : level_(level), now_(now) {}

    std::unique_ptr<Navigator> make_navigator(const NavAgent& agent, std::optional<dvec3> near, const LevelProbe& probe,
                                              uint32_t owner) override;
    void drop_unused() override;
    OozeLinkId add_link(const OozeLinkDef& def) override;
    void remove_link(OozeLinkId id) override;
    void disturb(const Box<double>& box, uint32_t layers) override;
    void start_step(WorkBudget& budget) override;
    void work(WorkBudget& budget) override;
    void build_all(Threads& threads) override;
    size_t memory() const override;
    void serialize(Archive& archive, void (*serialize_link)(Archive&, OozeLinkDef&)) override;

    /// Finds or creates a planner whose mesh is safe for the agent, and at most slightly stricter than needed.
    std::shared_ptr<PathPlanner> planner_for(const NavAgent& agent, dvec3 near);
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
