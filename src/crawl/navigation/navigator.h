#pragma once

#include <DetourPathCorridor.h>

#include <memory>
#include <span>

#include "crawl/navigation/navigation.h"
#include "level/probe.h"

namespace ooze::crawl {

struct Goal {
    dvec3 point;
    double within;
};

/// One crawler's place on a navigation mesh, and its route from there.
class Navigator {
public:
    enum class Advice {
        kWait,
        kGoOn,
        kTakeLink,
        kArrived,
        kBlocked,
        kBlockedSoFar ///< the level has changed since the search, so a way may have opened
    };
    enum class Tracking { kOnMesh, kLost, kWaiting };

    /// `owner` tells it from the planner's other navigators.
    Navigator(std::shared_ptr<Planner> planner, const Probe& probe, uint32_t owner);

    /// For a new crawler: finds the ground under a point, or near it, at once. False if there is none.
    bool start_at(dvec3 point);
    /// Forgets its place and its route, and stops its search.
    void leave_mesh();
    /// Follows a body over the mesh, and settles anew if that is more than `slack` off it. It waits until the tiles
    /// within `range` metres of the body are built.
    Tracking track(dvec3 point, double slack, double range, WorkBudget& budget);
    /// Whether the mesh can be trusted for a body at this point. It cannot, until its tiles are built again, where a
    /// collider has come into the body's way or moves under it.
    bool is_mesh_current_at(dvec3 point);
    /// Whether it has settled since this was last asked.
    bool has_settled_anew() { return std::exchange(has_settled_, false); }
    /// Searches if the route is stale and `budget` is not spent. A route ends `slack` early.
    Advice advise(const Goal& goal, double slack, WorkBudget& budget);

    /// These two follow kGoOn.
    dvec3 reach_point(double reach);
    double distance_left() const { return left_; }
    /// After kTakeLink. It forgets the route.
    Link take_link();
    /// The ground at a point's x and z, if the way there is straight and clear.
    std::optional<dvec3> ground_toward(dvec3 point) const;
    /// On the level's own surface.
    dvec3 position() const { return on_ground(load3(corridor_->getPos())); }
    void serialize(Archive& archive, const Navigation& navigation);

private:
    static constexpr int kMaxCorners = 5;
    static constexpr int kRoomToStray = 64; ///< polygons beyond a route's

    dvec3 on_ground(vec3 point) const;
    /// The level's surface under a point, or the point itself.
    dvec3 dropped(dvec3 point) const;
    /// Calls find(point in the mesh's frame, metres across, metres up) for ever larger boxes, until it returns true.
    template <class Find>
    void widen_around(dvec3 point, const Find& find) const;
    Tracking settle(dvec3 point, WorkBudget& budget);
    Spot place() const { return {corridor_->getFirstPoly(), load3(corridor_->getPos())}; }
    std::span<const dtPolyRef> way() const { return {corridor_->getPath(), size_t(corridor_->getPathCount())}; }
    /// Makes the corridor lead from its place to `polygons` and along them, with a break that mend_way() will bridge.
    void join_way(std::span<const dtPolyRef> polygons, vec3 end);
    /// Bridges a break among the next few polygons, or forgets the route. False while it waits for the budget.
    bool mend_way(WorkBudget& budget);
    void plan(const Goal& goal, WorkBudget& budget);
    void start_search(const Goal& goal, bool is_urgent, WorkBudget& budget);
    void take_route(const Planner::Request& request);
    /// To a later polygon of the route, if one holds the point. Where polygons overlap, Detour would keep to the first.
    bool skip_ahead_to(vec3 point);
    void find_corners();
    /// The same as ground_toward(), on the mesh.
    Spot spot_toward(vec3 end) const;
    NavMesh& mesh() const { return planner_->mesh; }

    std::shared_ptr<Planner> planner_;
    const Probe* probe_;
    uint32_t owner_;
    std::unique_ptr<dtPathCorridor> corridor_;

    bool has_settled_ = false, has_route_ = false, is_cut_short_ = false;
    std::optional<Link> link_;
    dvec3 searched_for_{0}, landing_{0}; ///< the goal as it was then, and the ground under it
    dvec3 last_goal_{0};
    uint64_t searched_at_ = 0;
    double route_left_ = 0; ///< roughly
    std::array<vec3, kMaxCorners> corners_{};
    int corner_count_ = 0;
    dtPolyRef beyond_corner_ = 0; ///< the first
    double left_ = 0;             ///< until it is to stop, if that is within the corners
};

} // namespace ooze::crawl
