// What crawlers ask of navigation. The folder navigation/ supplies it, unless the build leaves that folder out.
#pragma once

#include <memory>
#include <optional>

#include "core/archive.h"
#include "core/parallel.h"
#include "crawl/nav_agent.h"
#include "crawl/work_budget.h"
#include "level/probe.h"

namespace ooze::crawl {

struct NavGoal {
    dvec3 point;
    double within;
};

/// A one-way off-mesh link. See OozeLinkDef.
struct NavLink {
    dvec3 from, to;
    double width;

    void serialize(Archive& archive) {
        archive("from", from);
        archive("to", to);
        archive("width", width);
        archive.expect(std::isfinite(distance(from, to)));
    }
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

    virtual ~Navigator() = default;

    /// For a new crawler: finds the ground under or near a point, with no budget. Returns false if there is no ground.
    virtual bool start_at(dvec3 point) = 0;
    /// Forgets the polygon and the route, and cancels any search.
    virtual void leave_mesh() = 0;
    /// Follows a body over the mesh, and relocates if the body is more than `slack` metres off the mesh. Returns
    /// kWaiting until the tiles within `range` metres of the body are built.
    virtual Tracking track(dvec3 point, double slack, double range, WorkBudget& budget) = 0;
    /// Whether the mesh can be trusted for a body at `point`. Where a collider has moved into the body's way or moves
    /// under the body, the answer is false until the tiles are rebuilt.
    virtual bool is_mesh_current_at(dvec3 point) = 0;
    /// Whether the navigator has relocated since the last call.
    virtual bool take_has_relocated() = 0;
    /// Decides the crawler's next action. Searches if the route is stale and `budget` is not spent. A route ends
    /// `slack` metres early.
    virtual Advice advise(const NavGoal& goal, double slack, WorkBudget& budget) = 0;

    /// reach_point() and distance_left() are valid after advise() returns kContinue.
    virtual dvec3 reach_point(double reach) = 0;
    virtual double distance_left() const = 0;
    /// Call after advise() returns kTakeLink. Returns the link and forgets the route.
    virtual NavLink take_link() = 0;
    /// The ground at a point's x and z, if a straight, clear line leads there.
    virtual std::optional<dvec3> ground_toward(dvec3 point) const = 0;
    /// The navigator's position, projected onto the level's surface.
    virtual dvec3 position() const = 0;
    /// Loading expects no planner. If the route cannot be loaded, the navigator starts again from `root`.
    virtual void serialize(Archive& archive, const NavAgent& agent, dvec3 root) = 0;
};

/// A level's navigation meshes, one for each size of crawler, and its links. As it stands, it is that of a build
/// without navigation, which refuses navigators and links.
class Navigation {
public:
    /// `now` is the world's step count.
    static std::unique_ptr<Navigation> create(const Level& level, const uint64_t& now);
    virtual ~Navigation() = default;

    /// `owner` must differ among navigators. With no point to start `near`, the navigator must be loaded next.
    virtual std::unique_ptr<Navigator> make_navigator(const NavAgent& agent, std::optional<dvec3> near,
                                                      const LevelProbe& probe, uint32_t owner);
    /// Frees the meshes that no navigator holds.
    virtual void drop_unused() {}

    virtual OozeLinkId add_link(const OozeLinkDef& def);
    virtual void remove_link(OozeLinkId id);

    /// Call when a collider has appeared, vanished, started or stopped within the box.
    virtual void disturb(const Box<double>& /*box*/, uint32_t /*layers*/) {}
    /// Call in each step before the crawlers move.
    virtual void start_step(WorkBudget& /*budget*/) {}
    /// Call in each step after the crawlers move. Continues searches and builds tiles.
    virtual void work(WorkBudget& /*budget*/) {}
    /// See ooze_world_build_navigation().
    virtual void build_all(Threads& /*threads*/) {}

    virtual size_t memory() const { return 0; }
    virtual void serialize(Archive& archive, void (*serialize_link)(Archive&, OozeLinkDef&));
};

} // namespace ooze::crawl
