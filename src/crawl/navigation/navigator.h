#pragma once

#include <DetourPathCorridor.h>

#include <memory>
#include <span>

#include "crawl/navigation/navigation.h"
#include "level/probe.h"

namespace ooze::crawl {

struct NavGoal {
    dvec3 point;
    double within;
};

/// One crawler's position on a navigation mesh, and its route from there.
class Navigator {
public:
    enum class Advice {
        kWait,
        kContinue,
        kTakeLink,
        kArrived,
        kBlocked,
        kBlockedSoFar ///< the level has changed since the search, so a route may have opened
    };
    enum class Tracking { kOnMesh, kLost, kWaiting };

    /// `owner` identifies this navigator among the planner's navigators.
    Navigator(std::shared_ptr<PathPlanner> planner, const LevelProbe& probe, uint32_t owner);

    /// For a new crawler: finds the ground under or near a point, with no budget. Returns false if there is no ground.
    bool start_at(dvec3 point);
    /// Forgets the polygon and the route, and cancels any search.
    void leave_mesh();
    /// Follows a body over the mesh, and relocates if the body is more than `slack` metres off the mesh. Returns
    /// kWaiting until the tiles within `range` metres of the body are built.
    Tracking track(dvec3 point, double slack, double range, WorkBudget& budget);
    /// Whether the mesh can be trusted for a body at `point`. Where a collider has moved into the body's way or moves
    /// under the body, the answer is false until the tiles are rebuilt.
    bool is_mesh_current_at(dvec3 point);
    /// Whether the navigator has relocated since the last call.
    bool take_has_relocated() { return std::exchange(has_relocated_, false); }
    /// Decides the crawler's next action. Searches if the route is stale and `budget` is not spent. A route ends
    /// `slack` metres early.
    Advice advise(const NavGoal& goal, double slack, WorkBudget& budget);

    /// reach_point() and distance_left() are valid after advise() returns kContinue.
    dvec3 reach_point(double reach);
    double distance_left() const { return distance_left_; }
    /// Call after advise() returns kTakeLink. Returns the link and forgets the route.
    NavLink take_link();
    /// The ground at a point's x and z, if a straight, clear line leads there.
    std::optional<dvec3> ground_toward(dvec3 point) const;
    /// The navigator's position, projected onto the level's surface.
    dvec3 position() const { return on_ground(load3(corridor_->getPos())); }
    /// Loading expects no planner. If the route cannot be loaded, the navigator starts again from `root`.
    void serialize(Archive& archive, Navigation& navigation, const NavAgent& agent, dvec3 root);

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
