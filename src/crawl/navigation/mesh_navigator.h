#pragma once

#include <DetourPathCorridor.h>

#include <memory>
#include <span>

#include "crawl/navigation/mesh_navigation.h"
#include "level/probe.h"

namespace ooze::crawl {

/// One crawler's position on a navigation mesh, and its route from there.
class MeshNavigator final : public Navigator {
public:
    /// `owner` identifies this navigator among the planner's navigators.
    MeshNavigator(MeshNavigation& navigation, std::shared_ptr<PathPlanner> planner, const LevelProbe& probe,
                  uint32_t owner);

    bool start_at(dvec3 point) override;
    void leave_mesh() override;
    Tracking track(dvec3 point, double slack, double range, WorkBudget& budget) override;
    bool is_mesh_current_at(dvec3 point) override;
    bool take_has_relocated() override { return std::exchange(has_relocated_, false); }
    Advice advise(const NavGoal& goal, double slack, WorkBudget& budget) override;
    dvec3 reach_point(double reach) override;
    double distance_left() const override { return distance_left_; }
    NavLink take_link() override;
    std::optional<dvec3> ground_toward(dvec3 point) const override;
    dvec3 position() const override { return on_ground(load3(corridor_->getPos())); }
    void serialize(Archive& archive, const NavAgent& agent, dvec3 root) override;

private:
    static constexpr int kMaxCorners = 5;
    static constexpr int kSparePolygons = 64; ///< polygons that the corridor holds beyond a route's maximum

    dvec3 on_ground(vec3 point) const;
    /// The level's surface under a point, or the point itself if there is no surface.
    dvec3 ground_under(dvec3 point) const;
    /// Calls find(point in the mesh's frame, metres across, metres up) for ever larger boxes, until it returns true.
    template <class Find>
    void search_outward(dvec3 point, const Find& find) const;
    Tracking relocate(dvec3 point, WorkBudget& budget);
    NavPoint location() const { return {corridor_->getFirstPoly(), load3(corridor_->getPos())}; }
    std::span<const dtPolyRef> corridor_polygons() const {
        return {corridor_->getPath(), size_t(corridor_->getPathCount())};
    }
    /// Sets the corridor to lead from the current position to `polygons` and along them. Any gap is left for
    /// repair_corridor().
    void join_corridor(std::span<const dtPolyRef> polygons, vec3 end);
    /// Bridges a gap among the next few polygons, or else forgets the route. Returns false if the budget ran out.
    bool repair_corridor(WorkBudget& budget);
    void plan(const NavGoal& goal, WorkBudget& budget);
    void start_search(const NavGoal& goal, bool is_urgent, WorkBudget& budget);
    void take_route(const PathPlanner::Request& request);
    /// Advances to a later polygon of the route, if one contains the point. Where polygons overlap, Detour would stay
    /// on the first.
    bool skip_ahead_to(vec3 point);
    void find_corners();
    void serialize_route(Archive& archive);
    /// Like ground_toward(), but takes and returns a point on the mesh.
    NavPoint nav_point_toward(vec3 end) const;
    NavMesh& mesh() const { return planner_->mesh; }

    MeshNavigation& navigation_;
    std::shared_ptr<PathPlanner> planner_;
    const LevelProbe* probe_;
    uint32_t owner_;
    std::unique_ptr<dtPathCorridor> corridor_;

    bool has_relocated_ = false, has_route_ = false, is_partial_ = false;
    std::optional<NavLink> link_;
    dvec3 searched_for_{0}, goal_ground_{0}; ///< the goal at the last search, and the ground under that goal
    dvec3 last_goal_{0};
    uint64_t searched_revision_ = 0;
    double route_left_ = 0; ///< approximate length of the remaining route, in metres
    std::array<vec3, kMaxCorners> corners_{};
    int corner_count_ = 0;
    dtPolyRef beyond_corner_ = 0; ///< the polygon entered at the first corner
    double distance_left_ = 0;    ///< metres to the stopping point; infinite if it lies beyond `corners_`
};

} // namespace ooze::crawl
